#pragma once
// From a flame to its picture, on one device.

#include "backends/device.hpp"
#include "sampling/motion_blur.hpp"

#include <functional>
#include <optional>
#include <stop_token>

namespace kiln {

struct RenderSettings {
    Look look = Look::flam3;
    SampleOptions sampling; ///< Its pass is set as the render goes.
    Accumulation accumulation;
    bool transparent = false;
    Depth depth = Depth::eight;
    bool chose_precision = false; ///< Kiln picked the sampling's precision, so a checkpoint's may take its place.
};

struct RenderedPicture {
    Image image;
    Statistics statistics;     ///< Summed over the passes.
    double filter_seconds = 0; ///< On the device's clock: log density, density estimation, filter and tone.
};

/// Called about ten times a second, on the rendering thread, with the share that is done.
using ProgressCallback = std::function<void(double)>;

/// Throws InputError if the flame cannot be rendered.
std::shared_ptr<const SamplePlan> make_plan(const Flame& flame, const RenderSettings& settings, int pass = 0);

/// The plan of the picture's first row, which tells all about the flame's samples however large the picture is.
std::shared_ptr<const SamplePlan> probe_plan(const Flame& flame, const RenderSettings& settings);

/// Replaces an automatic precision with the one that the flame needs, which takes a trial of up to 20 ms. Returns a
/// warning for the user if that is double.
std::optional<std::string> settle_precision(const Flame& flame, RenderSettings& settings);

/// Puts the flame's file and line before a device's failure, and says which picture did not fit.
void with_flame_location(const Flame& flame, const std::function<void()>& work);

/// A picture that is ready to be sampled.
struct Shot {
    Flame flame; ///< To develop it with.
    RenderSettings settings;
    /// The plans that were made ahead, by pass. A pass has one, unless the flame's structure changes while the shutter
    /// is open. Only flames with very large tables or very many passes leave any to be planned during the render.
    std::vector<Plans> plans;
    std::function<PlanBatch()> rest_of_pass; ///< Goes on with the last pass in `plans`; empty if that is complete.
    std::function<PlanBatch(int)> plan_pass; ///< Begins a pass that is not in `plans`.
    std::vector<std::string> warnings;       ///< Says so if double precision was chosen for this picture.
};

/// With `motion`, the picture is blurred over the flame's time samples; what `motion` refers to must outlive the shot.
/// An automatic precision is settled. Any thread may call it, and 1,000 time samples take tens of milliseconds.
/// Throws InputError if the flame cannot be rendered.
Shot plan_shot(const Flame& flame, const RenderSettings& settings, const Motion& motion = {});

/// A renderer and a developer, whose memory serves one picture after another. Used by one thread at a time.
class Studio {
public:
    explicit Studio(Device& device);

    /// Nothing if it was stopped. Throws before the first sample if the flame is bad or does not fit in memory.
    /// An automatic precision is judged by the zoom alone, which costs a thumbnail nothing.
    std::optional<RenderedPicture> render(const Flame& flame, const RenderSettings& settings,
                                          const ProgressCallback& progress = {}, const std::stop_token& stop = {});

    std::optional<RenderedPicture> render(const Shot& shot, const ProgressCallback& progress = {},
                                          const std::stop_token& stop = {});

    /// Fills the renderer's histogram with the whole of a plan. Nothing if it was stopped.
    std::optional<Statistics> accumulate(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation,
                                         const ProgressCallback& progress = {}, const std::stop_token& stop = {});

    /// The picture of the renderer's histogram, for a flame of one pass.
    RenderedPicture tone_map(const Flame& flame, const RenderSettings& settings, const Statistics& statistics);

    Histogram histogram() const { return builder_->histogram(); }

private:
    std::optional<RenderedPicture> render_passes(const Flame& flame, const RenderSettings& settings,
                                                 const std::function<PlanBatch(int)>& plan_pass,
                                                 const ProgressCallback& progress, const std::stop_token& stop);
    std::optional<Statistics> accumulate(PlanBatch batch, const Accumulation& accumulation,
                                         const ProgressCallback& progress, const std::stop_token& stop);
    RenderedPicture finish(const Flame& flame, const RenderSettings& settings, const Statistics& statistics);

    Backend backend_;
    Statistics latest_; ///< Of the last pass that was finished, which tells how fast the device is.
    std::unique_ptr<HistogramBuilder> builder_;
    std::unique_ptr<PostProcessor> post_processor_;
};

/// Studio::render(), for a single picture.
std::optional<RenderedPicture> render_picture(Device& device, const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress = {}, const std::stop_token& stop = {});

} // namespace kiln
