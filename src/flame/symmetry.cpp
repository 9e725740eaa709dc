#include "flame/symmetry.hpp"

#include "variations/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln {

std::vector<Xform> symmetry_xforms(int kind) {
    std::vector<Xform> xforms;
    const auto add = [&](const Affine<double>& affine, double colour) {
        xforms.push_back({.weight = 1,
                          .affine = affine,
                          .variations = {{.type = find_variation("linear")}},
                          .colour = colour,
                          .colour_speed = 0,
                          .animate = 0});
    };
    if (kind < 0) add({.a = -1}, 1);
    const int order = std::abs(kind);
    const auto six_decimals = [](double value) { return std::round(value * 1e6) * 1e-6; };
    for (int k = 1; k < order; ++k) {
        const double angle = 2 * std::numbers::pi * k / order;
        const double c = six_decimals(std::cos(angle)), s = six_decimals(std::sin(angle));
        add({.a = c, .b = -s, .d = s, .e = c}, order == 2 ? 0 : (k - 1.0) / (order - 2));
    }
    // flam3 sorts these xforms by their determinants, and xaos rows and interpolation rely on its order.
    std::ranges::stable_sort(xforms, {}, [](const Xform& xform) {
        return xform.affine.a * xform.affine.e - xform.affine.b * xform.affine.d;
    });
    return xforms;
}

int random_symmetry(std::uint32_t bits) {
    constexpr std::array common = {-4, -3, -2, -2, -2, -1, -1, -1, 2, 2, 2, 3, 3, 4, 4};
    const int group = int(bits % 64), choice = int(bits / 64);
    if (group < 32) return common[choice % common.size()];
    const int reach = group < 63 ? 6 : 25;
    return choice % (2 * reach + 1) - reach;
}

} // namespace kiln
