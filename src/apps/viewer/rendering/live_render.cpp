#include "apps/viewer/rendering/live_render.hpp"

#include "apps/viewer/rendering/lockstep_renders.hpp"
#include "apps/viewer/rendering/pacing.hpp"
#include "sampling/blank.hpp"
#include "util/platform/cores.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr double first_picture_seconds = 0.004, max_first_picture_seconds = 0.2;
/// The full render starts once the view has been still for this long.
constexpr double settling_seconds = 0.2;
/// A draft stays on screen until the full render has run for this long.
constexpr double takeover_seconds = 0.25;

bool is_about_precision(const Warning& warning) { return warning.kind == Warning::Kind::double_precision; }

} // namespace

/// The render thread's main loop, with the state that only that thread touches.
class LiveRender::Loop {
public:
    Loop(LiveRender& owner, Device& device, std::stop_token stop)
        : owner_(owner), device_(device), stop_(std::move(stop)), divisor_(is_gpu(device) ? 1 : 4) {
        // A loop that replaces one on a failed device takes up the last request.
        const std::lock_guard lock(owner_.mutex_);
        owner_.request_is_new_ = true;
        status_.restarts = owner_.status_.restarts;
    }

    /// Throws DeviceError if the device fails. Any other failure goes into the status.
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
    bool refining() const { return renders_ && !request_.paused && !renders_->chosen().finished(); }
    /// An unfinished render that was denied a kernel of its own counts as a draft too.
    bool needs_full_render() const { return status_.draft || (general_kernel_only_ && refining()); }
    /// Whether there is more to do once the view has been still for a moment.
    bool awaits_settling() const {
        return renders_ && !request_.paused && renders_->is_filtered() && (needs_full_render() || precision_is_stale_);
    }

    /// Takes the latest request. Returns false when the thread is to end.
    bool wait_for_work() {
        std::unique_lock lock(owner_.mutex_);
        const auto has_request = [this] { return owner_.request_is_new_; };
        const std::chrono::duration<double> until_settled(settling_seconds - since_change_.seconds());
        if (!refining() && awaits_settling())
            owner_.requested_.wait_for(lock, stop_, until_settled, has_request);
        else if (!refining())
            owner_.requested_.wait(lock, stop_, has_request);
        request_ = owner_.request_;
        owner_.request_is_new_ = false;
        return !stop_.stop_requested();
    }

    void step() {
        if (request_.paused || !request_.spec.flame) return;
        const ViewSpec before = std::exchange(status_.spec, request_.spec);
        const Change change = change_between(before, status_.spec);
        // The precision trial would slow a drag, so an edited flame keeps its precision until the view is still.
        precision_is_stale_ |= change == Change::samples;
        if (before.flame_id != status_.spec.flame_id) choose_precision();
        if (change > Change::tone || (change == Change::tone && !renders_))
            restart(change);
        else if (change == Change::tone)
            apply_tone();
        else if (awaits_settling() && since_change_.seconds() >= settling_seconds)
            settle();
        else if (refining())
            refine();

        const auto& probe = request_.probe;
        status_.probed =
            renders_ && probe ? renders_->counts_at(camera().to_pixel({(*probe)[0], (*probe)[1]})) : std::nullopt;
    }

    /// Runs on to a first picture, so that a view that changes on every frame is still seen. A long warm-up is left to
    /// the main loop, which looks for new requests.
    void restart(Change change) {
        ++status_.restarts;
        status_.error.clear();
        status_.mode_statistics.restart(change != Change::samples);
        const Stopwatch watch;
        start(divisor_.value(), first_picture_seconds);
        while (!renders_->is_filtered() && schedule_.elapsed() < max_first_picture_seconds) refine();
        if (renders_->is_filtered() && status_.spec.options.specialise == Specialise::in_background)
            divisor_.first_picture_took(watch.seconds() - schedule_.elapsed());
        since_change_ = {};
    }

    /// Runs the precision trial, and returns whether its answer has changed.
    bool choose_precision() {
        precision_is_stale_ = false;
        const bool was_double = !std::exchange(precision_warnings_, {}).empty();
        std::ranges::copy_if(make_live_job(status_.spec, 1, true).warnings, std::back_inserter(precision_warnings_),
                             is_about_precision);
        return was_double == precision_warnings_.empty();
    }

    /// Starts the full render in place of a draft, or of a render in the wrong precision.
    void settle() {
        const bool other_precision = precision_is_stale_ && choose_precision();
        if (!other_precision && !needs_full_render()) return;
        status_.mode_statistics.restart(!other_precision);
        start(1, takeover_seconds);
    }

    void start(int divisor, double first_picture) {
        ViewSpec spec = status_.spec;
        if (!precision_warnings_.empty()) spec.options.precision = Precision::float64;
        job_ = make_live_job(spec, divisor);
        general_kernel_only_ = is_gpu(device_) && spec.options.specialise == Specialise::in_background &&
                               !throttle_.admits(job_.plan->structure, clock_.seconds());
        if (general_kernel_only_) job_.options.specialise = Specialise::never;
        if (!renders_) renders_ = std::make_unique<LockstepRenders>(device_, stop_);
        renders_->start(job_, spec.rival);
        schedule_ = PictureSchedule(first_picture);

        status_.warnings = job_.warnings;
        status_.warnings.insert(status_.warnings.end(), precision_warnings_.begin(), precision_warnings_.end());
        status_.draft = divisor > 1;
        status_.why_blank.clear();
        record_progress();
    }

    void apply_tone() {
        job_.flame.tone = status_.spec.flame->tone;
        const PostProcessSettings settings = post_process_settings(job_.flame, job_.options.look);
        // Fractorium's fixed density scale and much of JWildfire's tone are applied before filtering.
        const bool filters_anew = std::exchange(job_.post_process, settings).filter != settings.filter;
        renders_->set_post_process(settings);
        if (renders_->is_filtered() && !filters_anew) return publish_picture();
        flush();
        if (status_.statistics.iterations > 0) show();
    }

    void refine() {
        // A GPU only queues its work. Flushing each slice keeps that queue short, so that a change need not wait.
        const bool flushes = device_.traits().runs_behind;
        const Stopwatch watch;
        renders_->advance(flushes ? schedule_.slice_seconds(0.006, 0.006) : schedule_.slice_seconds(0.015, 0.1),
                          flushes);
        schedule_.slice_took(watch.seconds());

        const bool finished = renders_->chosen().finished(), picture_due = schedule_.picture_due() || finished;
        if (flushes)
            record_progress();
        else if (picture_due || since_flush_.seconds() > std::max(0.1, 20 * flush_seconds_))
            flush();
        // Walkers that are still warming up have drawn nothing to show.
        if (finished || (picture_due && status_.statistics.iterations > 0)) show();
    }

    void flush() {
        const Stopwatch watch;
        renders_->flush();
        flush_seconds_ = watch.seconds();
        since_flush_ = {};
        record_progress();
    }

    void record_progress() {
        const ProgressiveRender& chosen = renders_->chosen();
        status_.statistics = chosen.statistics();
        status_.progress = status_.draft ? 0 : chosen.progress();
        status_.samples_per_pixel = double(status_.statistics.iterations) / job_.grid().width / job_.grid().height;
        if (status_.draft || status_.statistics.iterations == 0) return;
        if (status_.spec.rival)
            status_.mode_statistics.record_rival(*status_.spec.rival, renders_->rival().statistics());
        status_.mode_statistics.record(job_.options.mode, status_.statistics, chosen.finished());
    }

    void show() {
        if (status_.statistics.deposits == 0 && status_.why_blank.empty())
            status_.why_blank = explain_blank(job_.flame, *job_.plan).text();
        const Stopwatch watch;
        renders_->filter();
        publish_picture();
        schedule_.picture_took(watch.seconds());
    }

    /// Maps the plane to the job's pixels.
    ViewCamera camera() const {
        return camera_of(job_.flame, job_.options.look, {0, 0, double(job_.grid().width), double(job_.grid().height)});
    }

    void publish_picture() {
        if (!picture_ || picture_->device != &device_) picture_ = std::make_unique<LivePicture>(LivePicture{&device_});
        picture_->spec = status_.spec;
        picture_->camera = camera();
        picture_->draft = status_.draft;
        renders_->tone_map(*picture_);
        const std::lock_guard lock(owner_.mutex_);
        std::swap(picture_, owner_.ready_);
        owner_.ready_is_new_ = has_new_picture_ = true;
        owner_.published_.notify_one();
    }

    void publish_status() {
        status_.working = refining() || awaits_settling();
        const bool has_new_probe = std::exchange(answered_probe_, request_.probe) != request_.probe;
        const std::lock_guard lock(owner_.mutex_);
        owner_.status_ = status_;
        // New figures alone wake nobody, because the window redraws at its own pace while a render is working.
        if (std::exchange(has_new_picture_, false) || has_new_probe || !status_.working) owner_.queue_.wake();
    }

    LiveRender& owner_;
    Device& device_;
    std::stop_token stop_;
    LiveRequest request_;
    LiveStatus status_;
    RenderJob job_;
    std::unique_ptr<LockstepRenders> renders_; ///< Null after a failure, which frees the histograms' memory.
    std::unique_ptr<LivePicture> picture_;
    PictureSchedule schedule_;
    DraftDivisor divisor_;
    CompileThrottle throttle_;
    std::vector<Warning>
        precision_warnings_; ///< Empty unless the last trial found that the flame needs double precision.
    bool precision_is_stale_ = false, general_kernel_only_ = false, has_new_picture_ = false;
    Stopwatch clock_, since_change_, since_flush_;
    double flush_seconds_ = 0;
    decltype(LiveRequest::probe) answered_probe_;
};

LiveRender::LiveRender(DeviceFailover& devices, UiQueue& queue)
    : queue_(queue), thread_([this, &devices](const std::stop_token& stop) {
          try {
              devices.run([&](Device& device) {
                  if (!is_gpu(device)) lower_thread_priority();
                  Loop(*this, device, stop).run();
              });
          } catch (const std::exception& error) {
              // Not even the CPU can render. The window stays open, so that the user can still save.
              const std::lock_guard lock(mutex_);
              status_ = {.error = message_of(error)};
              queue_.wake();
          }
      }) {}

void LiveRender::request(const LiveRequest& request) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(request_, request) == request) return;
    request_is_new_ = true;
    requested_.notify_one();
}

LiveStatus LiveRender::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

bool LiveRender::wait_for_picture(double seconds) {
    std::unique_lock lock(mutex_);
    return published_.wait_for(lock, std::chrono::duration<double>(seconds),
                               [this] { return ready_is_new_ && ready_->spec == request_.spec; });
}

bool LiveRender::take_picture(std::unique_ptr<LivePicture>& shown) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(ready_is_new_, false)) return false;
    std::swap(shown, ready_);
    return true;
}

} // namespace kiln::viewer
