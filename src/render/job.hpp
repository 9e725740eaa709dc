#pragma once
// From a flame as it was read, and what the caller asks for, to a job that is ready to render.

#include "postprocess/settings.hpp"
#include "render/interface/options.hpp"
#include "sampling/motion_blur.hpp"
#include "util/error.hpp"

namespace kiln {

/// All that decides one picture. Copies share their plans, and any number of threads may read a job.
struct RenderJob {
    Flame flame; ///< The flame with the size, quality, supersample and randomness of the options.
    /// The caller's options, with the look and the precision resolved. Those that change no sample, such as the mode,
    /// the depth and the memory, may still be set.
    RenderOptions options;
    PostProcessSettings post_process;
    /// The first component of the first pass, without motion blur. It tells the grid, the number of samples and the
    /// kernel's structure.
    std::shared_ptr<const SamplePlan> plan;
    Motion motion;                  ///< The flame while the shutter is open; empty for a still.
    std::vector<PlanBatch> planned; ///< The first plans of each pass, as far as plan_ahead() has made them.
    std::vector<Warning> warnings;
    std::size_t working_bytes = ~std::size_t(0); ///< Caps the accumulator's queues.
    /// Gives memory on the device for the bytes of a picture of one strip. If it or its result is null, they go to the
    /// host.
    std::function<std::shared_ptr<void>(std::size_t)> allocate_pixels;
    Pairing pairing = Pairing::automatic;
    bool runs_beside_others = false; ///< See Accumulation.
    bool is_watched = false;         ///< Whether pictures are drawn on the way, for which layers have to take turns.
    bool chose_precision = false;    ///< Whether Kiln picked the precision, so that a checkpoint's may take its place.
    bool explains_blank = false;     ///< Whether a render that plots nothing should warn of the cause.

    const Grid& grid() const { return plan->format.grid; }
    int passes() const { return passes_of(flame.sampling, options.look); }
    SampleOptions sampling(int pass = 0) const;
    Accumulation accumulation() const {
        return {options.mode, options.walkers, options.specialise, working_bytes, runs_beside_others};
    }

    /// Makes `plan` anew, after a change to the flame's quality or to the precision.
    void replan();
    /// The first batch of a pass's plans, which leads on to the others. Throws InputError for a bad time sample.
    PlanBatch plans(int pass) const;
    /// Plans as many passes as one batch has memory and time for, so that the rendering thread need not.
    void plan_ahead();
    /// The most channels that the histogram of any pass can have.
    int channels() const;
};

/// The short trial runs that make_job() makes. Without them, a job costs no more than its plan.
struct Trials {
    /// Whether single precision would change the picture, which takes up to 20 ms to find out. Without this trial, an
    /// automatic precision is judged by the zoom alone.
    bool precision = true;
    bool blank = true; ///< Whether the picture will be blank.
};

/// The flame with the size, quality, supersample and randomness of the options. Throws Error for a bad option, and
/// UnsupportedError.
Flame with_options(Flame flame, const RenderOptions& options);

/// Throws as with_options() does, and InputError if the flame cannot be rendered.
RenderJob make_job(Flame flame, const RenderOptions& options, Trials trials = {});

/// Changes the picture's size. Every resize in Kiln is this one.
void resize(Flame& flame, Size size, Fit fit = Fit::width);

/// The same picture with its zoom moved into the scale, so that its quality is exactly its samples per pixel.
Flame without_zoom(Flame flame, Look look);

} // namespace kiln
