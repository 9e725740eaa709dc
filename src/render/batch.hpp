#pragma once
// Keeps a device busy with many pictures: while it renders one, other threads plan the next ones and write the last.
// A GPU renders small or quick pictures side by side.

#include "render/interface/report.hpp"
#include "render/job.hpp"
#include "render/renderer.hpp"

namespace kiln {

/// The pictures to render, which the functions know by an index from 0. Apart from `job` and the sinks, the functions
/// are called on the rendering thread. Only `job` and `open` are required.
struct Batch {
    std::size_t count = 0;
    /// Makes a picture's job. Several threads call it at once.
    std::function<RenderJob(std::size_t)> job;
    /// Called just before a picture is rendered. Another thread calls the sink that it returns, a strip at a time.
    std::function<StripSink(std::size_t, const RenderJob&)> open;
    /// Hears of each picture that has been written, or whose render was stopped.
    std::function<void(std::size_t, const RenderReport&)> done;
    /// Hears why a picture could not be planned, rendered or written, and the batch goes on. Without this function the
    /// failure is thrown, as it is when other ranks would be left waiting.
    FailureCallback failed;
    bool in_order = false; ///< Whether a picture's sink must wait until the last picture has been written.
    int threads = 0;       ///< The most threads that plan, and that write; 0 for every core.
};

/// Returns the totals of the pictures that were written. Memory does not grow with the count. After a stop, or before a
/// failure is thrown, the pictures that have been rendered are still written. The progress is that of the whole batch.
RenderTotals render_batch(Renderer& renderer, const Batch& batch, const RenderControl& control = {});

} // namespace kiln
