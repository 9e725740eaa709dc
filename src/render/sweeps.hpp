#pragma once

#include "render/progressive.hpp"
#include "render/resume_state.hpp"
#include "render/strips.hpp"

namespace kiln {

/// The loop over strips, passes and ranges of samples, which samples, saves and draws as Renderer::render_strips()
/// describes. Every function of the control must be set.
RenderReport run_sweeps(ProgressiveRender& render, const Ranks& ranks, ResumeState state, std::span<const Strip> strips,
                        const StripSink& sink, const RenderControl& control);

} // namespace kiln
