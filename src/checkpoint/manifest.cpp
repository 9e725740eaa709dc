#include "checkpoint/manifest.hpp"

#include "engine/step_settings.hpp"
#include "flame/write.hpp"
#include "picture/looks.hpp"

#include <fmt/ranges.h>

#include <cmath>

namespace kiln {
namespace {

void forget_unread(auto& element) {
    element.other_attributes.clear();
    element.other_elements.clear();
}

/// The flame without what plays no part in its histogram.
std::string essence_of(Flame flame) {
    const Flame plain;
    for (const auto member : {&Flame::time, &Flame::quality, &Flame::filter_radius, &Flame::estimator_radius,
                              &Flame::estimator_minimum, &Flame::estimator_curve, &Flame::brightness, &Flame::gamma,
                              &Flame::gamma_threshold, &Flame::vibrancy, &Flame::highlight_power, &Flame::logscale_k2})
        flame.*member = plain.*member;
    flame.name = flame.version = {};
    flame.filter_shape = plain.filter_shape;
    flame.background = plain.background;
    flame.curves = plain.curves;
    flame.stated = plain.stated;
    forget_unread(flame);
    for (Xform& xform : flame.xforms) forget_unread(xform);
    if (flame.final_xform) forget_unread(*flame.final_xform);
    return to_xml(flame);
}

std::string size_of(const Grid& grid) {
    return fmt::format("{}x{} at supersample {}", grid.width, grid.height, grid.supersample);
}

} // namespace

double samples_per_quality(const Flame& flame, Look look) {
    return std::exp2(2 * zoom_of(flame, look)) * flame.width * flame.height;
}

double quality_held(const Manifest& manifest) {
    double held = 0;
    for (const Coverage& pass : manifest.passes) held += double(pass.count());
    return held / samples_per_quality(manifest.flame, manifest.look);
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
    if (essence_of(a.flame) != essence_of(b.flame)) return "the flames differ";
    if (a.sampling.jitter != b.sampling.jitter) return differ("jitters", a.sampling.jitter, b.sampling.jitter);
    if (a.sampling.frame != b.sampling.frame) return differ("frames", a.sampling.frame, b.sampling.frame);
    if (a.sampling.precision != b.sampling.precision)
        return differ("precisions", name_of(a.sampling.precision), name_of(b.sampling.precision));
    if (grid.gutter != other_grid.gutter) return "the radii of the filters or of the density estimators differ";
    if (a.format != b.format) return "the totals are in different units";
    return {};
}

} // namespace kiln
