#pragma once
// The JSON reports of --stats and --json. Their keys are listed in docs/commands.md.

#include "apps/cli/bench.hpp"
#include "apps/cli/listing.hpp"
#include "render/interface/report.hpp"

namespace kiln::cli {

/// One picture that was written.
struct RenderRecord {
    std::filesystem::path input;
    std::size_t index = 0;
    std::string name;
    std::filesystem::path path; ///< Empty if there was only a checkpoint to write.
    RenderReport report;
};

/// What a run of `kiln animate` did, over all of its processes.
struct AnimationRecord {
    RenderTotals totals;
    std::size_t skipped = 0;
};

/// What `kiln compare` found for one mode.
struct ModeResult {
    Mode mode = Mode::automatic; ///< The mode that was asked for.
    Measurement measurement;
    PictureError error;     ///< The difference from the exact picture.
    bool same_bits = false; ///< Whether the histogram is the exact one, bit for bit.
};

void print_listing(std::span<const ListedFile> files);
void write_stats(const std::string& path, const Device& device, std::span<const RenderRecord> pictures,
                 double total_seconds);
void write_comparison(const std::string& path, const Device& device, const Flame& flame, int runs,
                      std::span<const ModeResult> results);
void write_benchmark(const std::string& path, const Device& device, int runs, const Benchmark& benchmark);
void write_animation_stats(const std::string& path, const Device& device, const AnimationRecord& record,
                           const std::vector<u64>& rank_iterations, double total_seconds);

} // namespace kiln::cli
