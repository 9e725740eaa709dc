#include "render/checkpoint/manifest.hpp"

#include "flame/look.hpp"
#include "sampling/step_settings.hpp"
#include "util/error.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kiln {
namespace {

/// The bits of all the real numbers that a step reads, among which there may be NaNs.
std::vector<u64> numbers_of(const SamplePlan& plan) {
    std::vector<u64> bits;
    // Adding 0 turns -0 into 0.
    const auto take = [&](double value) { return bits.emplace_back(std::bit_cast<u64>(value + 0.0)), value; };
    std::ranges::for_each(plan.xforms.values, take);
    convert_settings<double>(plan.settings, take);
    return bits;
}

/// Flames are compared by the tables that they are run from, so that nothing counts which plays no part in a histogram,
/// such as a name, a tone or a spelling.
bool have_same_samples(const Manifest& a, const Manifest& b) {
    const Grid row = a.format.grid.strip(0, 1);
    const SamplePlan one(a.flame, a.look, row, {}), other(b.flame, b.look, row, {});
    const auto integers_of = [](const SamplePlan& plan) {
        return std::tie(plan.xforms.layouts, plan.xforms.operations, plan.xforms.has_final, plan.choices.entries,
                        plan.colours.entries, plan.weights.weights, plan.weights.class_of_xform, plan.orbits.length,
                        plan.orbits.warm_up, plan.settings.box_muller);
    };
    return a.flame.sampling.passes == b.flame.sampling.passes && integers_of(one) == integers_of(other) &&
           numbers_of(one) == numbers_of(other);
}

std::string size_of(const Grid& grid) {
    return fmt::format("{}x{} at supersample {}", grid.width, grid.height, grid.supersample);
}

} // namespace

double samples_per_quality(const Flame& flame, Look look) {
    return std::exp2(2 * zoom_of(flame, look)) * flame.camera.width * flame.camera.height;
}

double quality_held(const Manifest& manifest) {
    double held = 0;
    for (const Coverage& pass : manifest.passes) held += double(pass.count());
    return held / samples_per_quality(manifest.flame, manifest.look);
}

bool includes(const Manifest& more, const Manifest& less) {
    return std::ranges::equal(more.passes, less.passes, &Coverage::includes);
}

std::string maker_of(const std::string& kind_of_device, bool float_bins) {
    return fmt::format("Kiln {} on {}{}", KILN_VERSION, kind_of_device, float_bins ? " with float bins" : "");
}

std::string mixed_makers(const Manifest& manifest) {
    if (manifest.makers.size() <= 1) return {};
    return fmt::format("the samples come from {}, so the bits will differ from those of any one of them alone",
                       fmt::join(manifest.makers, " and from "));
}

std::string mismatch(const Manifest& a, const Manifest& b) {
    const auto differ = [](std::string_view what, const auto& one, const auto& other) {
        return fmt::format("the {} differ ({} and {})", what, one, other);
    };
    const Grid &grid = a.format.grid, &other_grid = b.format.grid;
    if (size_of(grid) != size_of(other_grid)) return differ("sizes", size_of(grid), size_of(other_grid));
    if (a.look != b.look) return differ("looks", name_of(a.look), name_of(b.look));
    if (!have_same_samples(a, b)) return "the flames differ";
    if (a.sampling.jitter != b.sampling.jitter) return differ("jitters", a.sampling.jitter, b.sampling.jitter);
    if (a.sampling.frame != b.sampling.frame) return differ("frames", a.sampling.frame, b.sampling.frame);
    if (a.sampling.precision != b.sampling.precision)
        return differ("precisions", name_of(a.sampling.precision), name_of(b.sampling.precision));
    if (grid.gutter != other_grid.gutter) return "the radii of the filters or of the density estimators differ";
    if (a.format != b.format) return "the totals are in different units";
    return {};
}

} // namespace kiln
