#pragma once

#include "cpu/flock.hpp"
#include "engine/renderer.hpp"

namespace kiln::cpu {

/// A renderer on exactly this many threads, whose walkers come from `flocks`.
std::unique_ptr<Renderer> make_renderer(int threads, std::function<FlockMaker(const SamplePlan&)> flocks);

} // namespace kiln::cpu
