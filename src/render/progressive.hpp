#pragma once

#include "backends/device.hpp"
#include "render/job.hpp"
#include "render/step_sizer.hpp"

namespace kiln {

/// One histogram that fills a slice at a time, and its picture. Every render in Kiln runs on this class. Its memory
/// serves one job after another. Several can exist on a device, and each is used by one thread at a time.
class ProgressiveRender {
public:
    explicit ProgressiveRender(Device& device);

    /// Clears the histogram and takes up all of a job's first pass. The job need not outlive the call.
    void start(const RenderJob& job) { start(job, job.grid(), 0, {}, job.accumulation()); }
    /// The same for a range of one pass's samples, in a strip of the job's grid.
    void start(const RenderJob& job, const Grid& strip, int pass, const SampleRange& range,
               const Accumulation& accumulation);
    /// Keeps the histogram and takes up another range of the pass.
    void extend(const SampleRange& range);

    /// Runs one slice, sized from the last one's time to take about `seconds`. The first slice is always short.
    /// A GPU may still be at work on return, unless the slice `flushes`. Returns the slice's iterations.
    u64 advance(double seconds, bool flushes = false);
    /// Runs a slice of a given size. Renders of one job that run the same slices hold the same samples in every mode.
    void advance_by(u64 iterations);
    /// Runs the rest of the range and returns true, unless `stopped`, which is asked before each slice, says otherwise.
    bool run(const ProgressCallback& on_progress = {}, const std::function<bool()>& stopped = {});

    /// The fraction of the range that has been run.
    double progress() const;
    bool finished() const { return plan_is_finished() && next_plan_ == batch_.plans.size() && !batch_.next; }

    /// Waits for the device and brings the totals up to date. The render can go on afterwards.
    const Statistics& flush();
    /// The figures from start() to the last flush().
    const Statistics& statistics() const { return statistics_; }
    /// A copy on the host of the totals as of the last flush(). builder().totals() gives them in the device's memory.
    Histogram histogram() const { return builder_->histogram(); }

    /// Takes the pass, as of the last flush(), through log density, density estimation and the spatial filter. Pass 0
    /// begins a new picture. After a stop the picture is of no use. `added_samples` came in through builder().add().
    void filter(const std::stop_token& stop = {}, u64 added_samples = 0);
    /// Replaces the settings. The tone takes effect at the next image(), and the rest at the next filter().
    void set_post_process(const PostProcessSettings& settings) { post_process_ = settings; }
    /// Tone-maps what has been filtered.
    Image image();
    /// The same, into the device's own memory.
    void image_into(u8* rgba, Depth depth);

    Device& device() const { return device_; }
    HistogramBuilder& builder() const { return *builder_; }
    PostProcessor& post_processor() const { return *post_processor_; }

private:
    bool plan_is_finished() const { return !has_plan_ || builder_->progress() >= 1; }
    void take_up_next_plan();

    Device& device_;
    std::unique_ptr<HistogramBuilder> builder_;
    std::unique_ptr<PostProcessor> post_processor_;

    PostProcessSettings post_process_;
    bool transparent_ = false, shares_device_ = false;
    Depth depth_ = Depth::eight;
    Accumulation accumulation_;
    Grid strip_;
    int pass_ = 0;
    SampleRange range_;

    PlanBatch first_batch_, batch_;                   ///< Most passes have one plan.
    std::size_t next_plan_ = 0;                       ///< An index into `batch_`.
    bool has_plan_ = false;                           ///< Whether the builder has taken up a plan since start().
    double earlier_fraction_ = 0, plan_fraction_ = 0; ///< Of the range, in the finished plans and in the builder's.
    u64 first_slice_ = 0;
    std::optional<StepSizer> sizer_; ///< Empty until the builder's plan has run a slice.
    Statistics statistics_;
    double speed_ = 0; ///< Iterations per second at the last flush(), even that of an earlier job.
};

/// Runs the work, and puts the flame's file and line before an error that has none, such as a lack of memory.
void with_flame_location(const Flame& flame, const std::function<void()>& work);

} // namespace kiln
