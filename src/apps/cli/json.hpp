#pragma once
// The reports that programs read. Their keys are listed in docs/commands.md.

#include "apps/cli/animate.hpp"
#include "apps/cli/bench.hpp"
#include "apps/cli/compare.hpp"
#include "apps/cli/render.hpp"

namespace kiln::cli {

void write_stats(const std::string& path, const Device& device, std::span<const RenderRecord> pictures,
                 double total_seconds);
void write_comparison(const std::string& path, const Device& device, const Flame& flame, int runs,
                      std::span<const ModeResult> results);
void write_benchmark(const std::string& path, const Device& device, int runs, const Benchmark& benchmark);
void write_animation_stats(const std::string& path, const Device& device, const AnimationRecord& record,
                           const std::vector<u64>& rank_iterations, double total_seconds);

} // namespace kiln::cli
