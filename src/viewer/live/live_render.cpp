#include "viewer/live/live_render.hpp"

#include "base/stopwatch.hpp"
#include "viewer/live/preview.hpp"
#include "viewer/live/worker.hpp"
#include "viewer/model/pacing.hpp"

#include <utility>

namespace kiln::viewer {
namespace {

constexpr double first_picture_seconds = 0.005;
/// A draft gives way to the full picture once the scene has been still for this long,
constexpr double settling_seconds = 0.2;
/// and stays on screen until that has had this long.
constexpr double takeover_seconds = 0.25;

} // namespace

/// The state that only the render thread touches.
class LiveRender::Loop {
public:
    Loop(LiveRender& owner, Device& device) : owner_(owner), device_(device), coarseness_(device.backend()) {}

    void run() {
        while (wait_for_work()) {
            try {
                step();
            } catch (const std::exception& error) {
                status_.error = message_of(error);
                preview_.reset();
            }
            publish_status();
        }
    }

private:
    bool refining() const { return preview_ && !request_.paused && !preview_->finished(); }
    /// A render that was denied its own kernel is a draft too, unless it has finished regardless.
    bool draft_on_show() const {
        return preview_ && !request_.paused && preview_->exposed() &&
               (preview_->draft() || (general_only_ && refining()));
    }

    bool wait_for_work() {
        std::unique_lock lock(owner_.mutex_);
        const auto called = [this] { return owner_.request_is_new_ || owner_.stopping_; };
        if (!refining()) {
            if (draft_on_show())
                owner_.requested_.wait_for(
                    lock, std::chrono::duration<double>(settling_seconds - since_change_.seconds()), called);
            else
                owner_.requested_.wait(lock, called);
        }
        request_ = owner_.request_;
        owner_.request_is_new_ = false;
        return !owner_.stopping_;
    }

    void step() {
        if (request_.paused || !request_.scene.flame) return;
        const Change change = change_between(status_.scene, request_.scene);
        status_.scene = request_.scene;
        if (change > Change::tone || (change == Change::tone && !preview_))
            restart(change);
        else if (change == Change::tone)
            retone();
        else if (draft_on_show() && since_change_.seconds() >= settling_seconds)
            settle();
        else if (refining())
            refine();

        status_.probed.reset();
        if (preview_ && request_.probe)
            status_.probed = preview_->counts_at({(*request_.probe)[0], (*request_.probe)[1]});
    }

    /// Goes all the way to a first picture, so that a scene that changes every frame is still seen.
    void restart(Change change) {
        ++status_.restarts;
        status_.error.clear();
        status_.figures.restart(change != Change::samples);
        const Stopwatch watch;
        start(coarseness_.value(), first_picture_seconds);
        while (!preview_->exposed()) refine();
        if (status_.scene.specialise == Specialise::in_background)
            coarseness_.first_picture_took(watch.seconds() - pacer_.elapsed());
        since_change_ = {};
    }

    void settle() {
        status_.figures.restart(true);
        start(1, takeover_seconds);
    }

    void start(int coarseness, double first_picture) {
        if (!preview_) preview_ = std::make_unique<Preview>(device_);
        general_only_ = device_.backend() == Backend::cuda && status_.scene.specialise == Specialise::in_background &&
                        !gate_.admits(*status_.scene.flame, clock_.seconds());
        preview_->start(status_.scene, coarseness, general_only_);
        pacer_ = {device_.backend(), status_.scene.load.walkers, first_picture};
        status_.warnings = preview_->warnings();
        status_.draft = preview_->draft();
        note_progress();
    }

    void retone() {
        preview_->retone(status_.scene);
        if (preview_->exposed()) {
            publish_frame();
        } else {
            flush();
            show();
        }
    }

    void refine() {
        // A GPU's advance() only queues work, so only a flush keeps the queue, and the next change's wait, short.
        const bool flushes = device_.backend() == Backend::cuda;
        const Stopwatch watch;
        preview_->advance(pacer_.slice(), flushes);
        pacer_.slice_took(watch.seconds());

        const bool picture_due = pacer_.picture_due() || preview_->finished();
        if (flushes)
            note_progress();
        else if (picture_due || since_flush_.seconds() > std::max(0.1, 20 * flush_seconds_))
            flush();
        // Walkers that are still warming up have drawn nothing.
        if (picture_due && (status_.statistics.iterations > 0 || preview_->finished())) show();
    }

    void flush() {
        const Stopwatch watch;
        preview_->flush();
        flush_seconds_ = watch.seconds();
        since_flush_ = {};
        note_progress();
    }

    void note_progress() {
        const Scene& scene = status_.scene;
        status_.statistics = preview_->statistics(0);
        status_.progress = preview_->draft() ? 0 : preview_->progress();
        status_.samples_per_pixel = double(status_.statistics.iterations) / preview_->pixels();
        if (preview_->draft() || status_.statistics.iterations == 0) return;
        if (scene.rival) status_.figures.record_rival(*scene.rival, preview_->statistics(1));
        status_.figures.record(scene.mode, status_.statistics, preview_->finished());
    }

    void show() {
        const Stopwatch watch;
        preview_->expose();
        publish_frame();
        pacer_.picture_took(watch.seconds());
    }

    void publish_frame() {
        if (!frame_) frame_ = std::make_unique<Frame>();
        preview_->develop(*frame_);
        const std::lock_guard lock(owner_.mutex_);
        std::swap(frame_, owner_.ready_);
        owner_.ready_is_new_ = has_news_ = true;
    }

    void publish_status() {
        status_.working = refining() || draft_on_show();
        {
            const std::lock_guard lock(owner_.mutex_);
            // While it refines, the window redraws the figures at its own pace.
            has_news_ = has_news_ || !status_.working || request_.probe != answered_probe_;
            owner_.status_ = status_;
        }
        answered_probe_ = request_.probe;
        if (std::exchange(has_news_, false)) owner_.wake_();
    }

    LiveRender& owner_;
    Device& device_;
    Request request_;
    Status status_;
    std::unique_ptr<Preview> preview_; ///< Empty after a failure, which also frees its memory.
    std::unique_ptr<Frame> frame_;
    Pacer pacer_;
    Coarseness coarseness_;
    CompileGate gate_;
    bool general_only_ = false;
    Stopwatch clock_, since_change_, since_flush_;
    double flush_seconds_ = 0;
    decltype(Request::probe) answered_probe_;
    bool has_news_ = false;
};

LiveRender::LiveRender(Device& device, std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this, &device] {
          if (device.backend() == Backend::cpu) yield_to_window();
          Loop(*this, device).run();
      }) {}

LiveRender::~LiveRender() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    requested_.notify_one();
    thread_.join();
}

void LiveRender::request(const Request& request) {
    const std::lock_guard lock(mutex_);
    if (request == request_) return;
    request_ = request;
    request_is_new_ = true;
    requested_.notify_one();
}

Status LiveRender::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

bool LiveRender::take_frame(std::unique_ptr<Frame>& shown) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(ready_is_new_, false)) return false;
    std::swap(shown, ready_);
    return true;
}

} // namespace kiln::viewer
