#include "render/checkpoint/manifest.hpp"

#include "flame/look.hpp"
#include "sampling/plan.hpp"
#include "util/error.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

bool have_same_samples(const Manifest& a, const Manifest& b) {
    const Look look = a.options.look;
    const Components ones(a.flame, look), others(b.flame, look);
    if (passes_of(a.flame.sampling, look) != passes_of(b.flame.sampling, look) || ones.size() != others.size())
        return false;
    for (u32 index = 0; index < ones.size(); ++index)
        if (!SamplePlan(ones[index], look, a.format.grid, {})
                 .draws_same_samples_as(SamplePlan(others[index], look, a.format.grid, {})))
            return false;
    return true;
}

std::string size_of(const Grid& grid) {
    return fmt::format("{}x{} at supersample {}", grid.width, grid.height, grid.supersample);
}

} // namespace

SampleRange range_of(const Shard& shard, u64 samples) {
    const auto cut = [&](u64 part) {
        return samples / shard.count * part + samples % shard.count * part / shard.count;
    };
    return {cut(shard.index), cut(shard.index + 1)};
}

double quality_held(const Manifest& manifest) {
    double held = 0;
    for (const Coverage& pass : manifest.passes) held += double(pass.count());
    return held / samples_per_quality(manifest.flame, manifest.options.look, manifest.format.grid);
}

bool includes(const Manifest& more, const Manifest& less) {
    return std::ranges::equal(more.passes, less.passes, &Coverage::includes);
}

std::string maker_of(const std::string& kind_of_device, bool float_bins) {
    return fmt::format("Kiln {} on {}{}", KILN_VERSION, kind_of_device, float_bins ? " with float bins" : "");
}

std::optional<Warning> mixed_makers(const Manifest& manifest) {
    if (manifest.makers.size() <= 1) return {};
    return Warning{
        .message = fmt::format("the samples come from {}, so the bits will differ from those of any one of them alone",
                               fmt::join(manifest.makers, " and from "))};
}

std::string mismatch(const Manifest& a, const Manifest& b) {
    const auto differ = [](std::string_view what, const auto& one, const auto& other) {
        return fmt::format("the {} differ ({} and {})", what, one, other);
    };
    const Grid &grid = a.format.grid, &other_grid = b.format.grid;
    if (size_of(grid) != size_of(other_grid)) return differ("sizes", size_of(grid), size_of(other_grid));
    if (a.options.look != b.options.look) return differ("looks", name_of(a.options.look), name_of(b.options.look));
    if (!have_same_samples(a, b)) return "the flames differ";
    if (a.options.jitter != b.options.jitter) return differ("jitters", a.options.jitter, b.options.jitter);
    if (a.options.frame != b.options.frame) return differ("frames", a.options.frame, b.options.frame);
    if (a.options.precision != b.options.precision)
        return differ("precisions", name_of(a.options.precision), name_of(b.options.precision));
    if (grid.gutter != other_grid.gutter || grid.padding != other_grid.padding)
        return "the radii of the filters or of the density estimators differ";
    if (a.format != b.format) return "the totals are in different units";
    return {};
}

} // namespace kiln
