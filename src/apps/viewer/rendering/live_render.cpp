#include "apps/viewer/rendering/live_render.hpp"

#include "apps/viewer/rendering/lockstep_renders.hpp"
#include "apps/viewer/rendering/pacing.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "render/step_sizer.hpp"
#include "sampling/blank.hpp"
#include "util/platform/cores.hpp"
#include "util/stopwatch.hpp"

#include <utility>

namespace kiln::viewer {
namespace {

constexpr double first_picture_seconds = 0.005, max_first_picture_seconds = 0.2;
/// A draft gives way to the full picture once the scene has been still for this long,
constexpr double settling_seconds = 0.2;
/// and stays on screen until that has had this long.
constexpr double takeover_seconds = 0.25;

} // namespace

/// The state that only the render thread touches.
class LiveRender::Loop {
public:
    Loop(LiveRender& owner, Device& device) : owner_(owner), device_(device), divisor_(device.backend()) {
        // A loop that replaces one on a lost device takes up the last request.
        const std::lock_guard lock(owner_.mutex_);
        owner_.request_is_new_ = true;
        status_.restarts = owner_.status_.restarts;
    }

    /// Throws DeviceError if the device is lost. Any other failure goes into the status.
    void run() {
        while (wait_for_work()) {
            try {
                step();
            } catch (const DeviceError&) {
                throw;
            } catch (const std::exception& error) {
                status_.error = message_of(error);
                renders_.reset();
            }
            publish_status();
        }
    }

private:
    bool refining() const { return renders_ && !request_.paused && !renders_->finished(); }
    /// A render that was denied its own kernel is a draft too, unless it has finished regardless.
    bool is_draft() const { return renders_->draft() || (general_only_ && refining()); }
    /// Whether there is more to do once the scene has been still for a moment.
    bool awaits_rest() const {
        return renders_ && !request_.paused && renders_->exposed() && (is_draft() || precision_is_stale_);
    }

    bool wait_for_work() {
        std::unique_lock lock(owner_.mutex_);
        const auto called = [this] { return owner_.request_is_new_ || owner_.stop_.stop_requested(); };
        if (!refining()) {
            if (awaits_rest())
                owner_.requested_.wait_for(
                    lock, std::chrono::duration<double>(settling_seconds - since_change_.seconds()), called);
            else
                owner_.requested_.wait(lock, called);
        }
        request_ = owner_.request_;
        owner_.request_is_new_ = false;
        return !owner_.stop_.stop_requested();
    }

    void step() {
        if (request_.paused || !request_.spec.flame) return;
        const Change change = change_between(status_.spec, request_.spec);
        const bool is_another_flame = status_.spec.flame_id != request_.spec.flame_id;
        status_.spec = request_.spec;
        // The trial would slow a drag, so an edited flame keeps its precision until the scene is still.
        precision_is_stale_ |= change == Change::samples;
        if (is_another_flame) choose_precision();
        if (change > Change::tone || (change == Change::tone && !renders_))
            restart(change);
        else if (change == Change::tone)
            retone();
        else if (awaits_rest() && since_change_.seconds() >= settling_seconds)
            settle();
        else if (refining())
            refine();

        status_.probed.reset();
        if (renders_ && request_.probe)
            status_.probed = renders_->counts_at({(*request_.probe)[0], (*request_.probe)[1]});
    }

    /// Goes on to a first picture, so that a scene that changes every frame is still seen. A long warm-up is left to
    /// the main loop, which heeds new requests.
    void restart(Change change) {
        ++status_.restarts;
        status_.error.clear();
        status_.mode_statistics.restart(change != Change::samples);
        const Stopwatch watch;
        start(divisor_.value(), first_picture_seconds);
        while (!renders_->exposed() && schedule_.elapsed() < max_first_picture_seconds) refine();
        if (renders_->exposed() && status_.spec.specialise == Specialise::in_background)
            divisor_.first_picture_took(watch.seconds() - schedule_.elapsed());
        since_change_ = {};
    }

    /// Returns whether the precision has changed.
    bool choose_precision() {
        const ViewSpec& spec = status_.spec;
        precision_is_stale_ = false;
        RenderSettings settings{.look = spec.look, .sampling = {.seed = spec.seed}};
        const bool was_double = std::exchange(precision_warning_, std::nullopt).has_value();
        precision_warning_ = settle_precision(live_flame(spec), settings);
        return was_double != precision_warning_.has_value();
    }

    void settle() {
        const bool other_precision = precision_is_stale_ && choose_precision();
        if (!other_precision && !is_draft()) return;
        status_.mode_statistics.restart(!other_precision);
        start(1, takeover_seconds);
    }

    void start(int divisor, double first_picture) {
        if (!renders_) renders_ = std::make_unique<LockstepRenders>(device_, owner_.stop_.get_token());
        general_only_ = device_.backend() == Backend::cuda && status_.spec.specialise == Specialise::in_background &&
                        !throttle_.admits(*status_.spec.flame, clock_.seconds());
        const Precision precision = precision_warning_ ? Precision::float64 : Precision::automatic;
        renders_->start(status_.spec, divisor, general_only_, precision);
        schedule_ = {device_.backend(),
                     first_slice(renders_->plan(), {.walkers = status_.spec.load.walkers}, device_.backend()),
                     first_picture};
        status_.warnings.clear();
        for (const Warning& warning : renders_->plan().warnings) status_.warnings.push_back(warning.text());
        if (precision_warning_) status_.warnings.push_back(*precision_warning_);
        status_.draft = renders_->draft();
        status_.why_blank.clear();
        note_progress();
    }

    void retone() {
        renders_->retone(status_.spec);
        if (renders_->exposed()) {
            publish_picture();
        } else {
            flush();
            if (status_.statistics.iterations > 0) show();
        }
    }

    void refine() {
        // A GPU's advance() only queues work, so only a flush keeps the queue, and the next change's wait, short.
        const bool flushes = device_.backend() == Backend::cuda;
        const Stopwatch watch;
        renders_->advance(schedule_.slice(), flushes);
        schedule_.slice_took(watch.seconds());

        const bool picture_due = schedule_.picture_due() || renders_->finished();
        if (flushes)
            note_progress();
        else if (picture_due || since_flush_.seconds() > std::max(0.1, 20 * flush_seconds_))
            flush();
        // Walkers that are still warming up have drawn nothing.
        if (picture_due && (status_.statistics.iterations > 0 || renders_->finished())) show();
    }

    void flush() {
        const Stopwatch watch;
        renders_->flush();
        flush_seconds_ = watch.seconds();
        since_flush_ = {};
        note_progress();
    }

    void note_progress() {
        const ViewSpec& spec = status_.spec;
        status_.statistics = renders_->statistics(0);
        status_.progress = renders_->draft() ? 0 : renders_->progress();
        status_.samples_per_pixel = double(status_.statistics.iterations) / renders_->pixels();
        if (renders_->draft() || status_.statistics.iterations == 0) return;
        if (spec.rival) status_.mode_statistics.record_rival(*spec.rival, renders_->statistics(1));
        status_.mode_statistics.record(spec.mode, status_.statistics, renders_->finished());
    }

    void show() {
        if (status_.statistics.deposits == 0 && status_.why_blank.empty())
            status_.why_blank = explain_blank(renders_->flame(), renders_->plan()).text();
        const Stopwatch watch;
        renders_->filter();
        publish_picture();
        schedule_.picture_took(watch.seconds());
    }

    void publish_picture() {
        if (!frame_ || frame_->device != &device_)
            frame_ = std::make_unique<LivePicture>(LivePicture{.device = &device_});
        renders_->tone_map(*frame_);
        const std::lock_guard lock(owner_.mutex_);
        std::swap(frame_, owner_.ready_);
        owner_.ready_is_new_ = has_news_ = true;
    }

    void publish_status() {
        status_.working = refining() || awaits_rest();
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
    LiveStatus status_;
    std::unique_ptr<LockstepRenders> renders_; ///< Empty after a failure, which also frees its memory.
    std::unique_ptr<LivePicture> frame_;
    PictureSchedule schedule_;
    DraftDivisor divisor_;
    CompileThrottle throttle_;
    bool general_only_ = false;
    std::optional<std::string> precision_warning_; ///< Set if the flame needs double precision.
    bool precision_is_stale_ = false;
    Stopwatch clock_, since_change_, since_flush_;
    double flush_seconds_ = 0;
    decltype(Request::probe) answered_probe_;
    bool has_news_ = false;
};

LiveRender::LiveRender(RenderDevice& device, std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this, &device] {
          try {
              device.run([this](Device& current) {
                  if (current.backend() == Backend::cpu) lower_thread_priority();
                  Loop(*this, current).run();
              });
          } catch (const std::exception& error) {
              // Not even the CPU can render. The window stays, so that the work can still be saved.
              const std::lock_guard lock(mutex_);
              status_ = {.error = message_of(error)};
              wake_();
          }
      }) {}

LiveRender::~LiveRender() {
    {
        const std::lock_guard lock(mutex_);
        stop_.request_stop();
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

LiveStatus LiveRender::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

bool LiveRender::take_picture(std::unique_ptr<LivePicture>& shown) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(ready_is_new_, false)) return false;
    std::swap(shown, ready_);
    return true;
}

} // namespace kiln::viewer
