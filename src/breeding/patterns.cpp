#include "breeding/patterns.hpp"

#include "breeding/structure.hpp"
#include "flame/editing/xforms.hpp"
#include "variations/catalog.hpp"

namespace kiln::breeding {
namespace {

Affine<double> shift(double x, double y = 0) { return similarity(1, 0, {x, y}); }

/// Adds a soft or round shape for the other xforms to repeat.
void add_filler(PartGenerator& parts, Layer& layer, Range weight, Range size, const Affine<double>& post = {}) {
    if (!parts.allows("pre_blur bubble")) return;
    layer.xforms.push_back({.weight = parts.within(weight),
                            .post = post,
                            .variations = {parts.variation("pre_blur", {1, 4}),
                                           parts.variation("bubble bubble bubble eyefish hemisphere", size)},
                            .colour = parts.within({0, 1}),
                            .colour_speed = 0.9});
    Variation& shape = layer.xforms.back().variations[1];
    if (shape.type->name == "eyefish") shape.weight = rounded(shape.weight / 2);
}

/// One xform that barely shrinks winds another's shape in to the origin.
void spiral(PartGenerator& parts, Layer& layer) {
    const double size = parts.within({0.86, 0.96});
    const double arms = parts.one_of({1, 1, 1, 2, 2, 3, 4, 5}), twist = parts.within({14, 40}) / arms;
    layer.xforms.push_back({.weight = rounded(parts.within({0.8, 1.4}) / (1 - size)),
                            .affine = similarity(size, parts.sign() * (360 / arms + twist)),
                            .variations = {parts.variation("linear")},
                            .colour = 1,
                            .colour_speed = rounded((1 - size) * parts.within({0.6, 1.2}))});
    layer.xforms.push_back(
        {.weight = 1,
         .affine = parts.affine({0.7, 1.4}, {0, 0.9}),
         .post = shift(parts.within({1.2, 1.7})),
         .variations = {parts.variation("spherical spherical spherical curl eyefish julian bubble ngon bipolar scry "
                                        "elliptic loonie tanh hemisphere",
                                        {0.2, 0.65})},
         .colour = parts.within({0, 0.15}),
         .colour_speed = parts.within({0.7, 0.95})});
    Xform& arm = layer.xforms.back();
    if (arm.variations[0].type->name == "spherical" && parts.chance(0.5))
        blend_in(arm, parts.variation("linear", {0.05, 0.2}));
    if (parts.chance(0.3)) add_filler(parts, layer, {0.05, 0.15}, {0.08, 0.2}, layer.xforms.back().post);
}

/// Rings of many copies, around a disc, which a square root folds together.
void grand_julian(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back(
        {.weight = parts.within({3, 5}),
         .affine = parts.affine({0.8, 1.15}, {0.25, 0.6}),
         .variations = {parts.variation("julian", 1, {{"power", {2, parts.one_of({2., 2., 3.})}}, {"dist", -1}})},
         .colour = parts.within({0.7, 1}),
         .colour_speed = parts.within({0.15, 0.35})});
    double radius = parts.within({0.28, 0.42});
    add_filler(parts, layer, {0.25, 0.5}, {0.6 * radius, 0.9 * radius});
    for (int ring = parts.integer(1, 3); ring > 0; --ring, radius += parts.within({0.05, 0.15})) {
        layer.xforms.push_back({.weight = parts.within({0.45, 0.9}),
                                .affine = parts.affine(1, {0, 0.2}),
                                .variations = {parts.variation("julian julian juliascope", radius,
                                                               {{"power", {5, ring == 1 ? 14.0 : 40.0}}})},
                                .colour = parts.within({0, 0.4}),
                                .colour_speed = 0.7});
    }
}

/// A wave that hardly moves a point, repeated some fifty times, draws a thin shape out into folds.
void gnarl(PartGenerator& parts, Layer& layer) {
    const double frequency = parts.within({2.5, 6}), height = parts.within({0.13, 0.4}) / frequency;
    const Range frequencies(0.85 * frequency, 1.15 * frequency);
    layer.xforms.push_back({.weight = parts.within({30, 60}),
                            .affine = parts.affine({0.975, 0.995}, {0, 0.08}, {-3, 3}),
                            .variations = {parts.variation("waves2", 1,
                                                           {{"scalex", rounded(height)},
                                                            {"scaley", {-1.1 * height, -0.7 * height}},
                                                            {"freqx", frequencies},
                                                            {"freqy", frequencies}})},
                            .colour = 1,
                            .colour_speed = parts.within({0.015, 0.03})});
    if (parts.chance(0.35)) layer.xforms[0].affine = product(similarity(1, 90), layer.xforms[0].affine);
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine({0.5, 1}, {0.3, 1.2}),
                            .variations = {parts.variation("julian", {1.2, 2.5}, {{"power", {4, 16}}, {"dist", -1}})},
                            .colour = 0,
                            .colour_speed = 0.95});
}

/// `splits` opens a gap in the strip that `elliptic` makes, and a cylinder fills it.
void elliptic_splits(PartGenerator& parts, Layer& layer) {
    const double tilt = parts.chance(0.6) ? 0 : parts.about(20);
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine({1, 1.5}, 0, parts.one_of({0, 180}) + tilt),
                            .variations = {parts.variation("elliptic")},
                            .colour = 0,
                            .colour_speed = parts.within({0.2, 0.5})});
    layer.xforms.push_back(
        {.weight = parts.within({1.2, 2}),
         .affine = parts.affine({1.1, 1.7}, 0, 90),
         .variations = {parts.variation("splits", 1, {{"x", 1}, {"y", parts.one_of({0., 0., 0.1})}})},
         .colour = parts.within({0.8, 1}),
         .colour_speed = parts.within({0.2, 0.4})});
    if (parts.allows("pre_blur cylinder") && parts.chance(0.7)) {
        layer.xforms.push_back({.weight = 0.12,
                                .post = {.e = parts.within({1.5, 2.5})},
                                .variations = {parts.variation("pre_blur", 4), parts.variation("cylinder", {0.3, 0.7})},
                                .colour = parts.within({0.3, 0.7}),
                                .colour_speed = 0.9,
                                .xaos = {1, 0, 0}});
    }
}

/// Two inversions and two shifts pack the plane with circles.
void gasket(PartGenerator& parts, Layer& layer) {
    const double step = parts.one_of({2, 3, 3});
    const Range weight(2.5, 3.5), speed(0.3, 0.45);
    for (const double x : {1, 0}) {
        layer.xforms.push_back({.weight = parts.within(weight),
                                .affine = similarity(1, 90, {x, 0}),
                                .variations = {parts.variation("spherical")},
                                .colour = parts.within({0.35 + 0.4 * x, 0.6 + 0.4 * x}),
                                .colour_speed = parts.within(speed)});
    }
    for (const double side : {1, -1}) {
        layer.xforms.push_back({.weight = 0.7,
                                .affine = shift(side * step),
                                .variations = {parts.variation("linear")},
                                .colour = side > 0 ? 0 : parts.within({0, 1}),
                                .colour_speed = 0.6});
    }
    add_filler(parts, layer, {0.15, 0.4}, {0.25, 0.4}, shift(0.5, 1));
}

/// A branch along one ray, which shrinks towards the middle and is then turned and mirrored.
void snowflake(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back({.weight = parts.within({4, 7}),
                            .affine = parts.affine({0.55, 0.78}, 0, parts.chance(0.6) ? Range(0) : Range(-30, 30)),
                            .variations = {parts.variation("linear")},
                            .colour = 1,
                            .colour_speed = parts.within({0.25, 0.4})});
    layer.xforms.push_back(
        {.weight = parts.within({2, 3}),
         .affine = similarity(parts.within({0.8, 1.3}), 0),
         .post = shift(parts.within({1, 1.3})),
         .variations = {parts.variation("curl curl linear linear eyefish bubble elliptic sinusoidal", {0.18, 0.38})},
         .colour = 0,
         .colour_speed = parts.within({0.6, 0.9})});
    layer.xforms.back().affine.c = parts.about(0.5);
    if (parts.chance(0.4)) add_filler(parts, layer, {0.1, 0.2}, {0.05, 0.15}, shift(1));
    if (parts.options().symmetry == 0)
        editing::add_symmetry_xforms(layer, parts.one_of({-3, -4, -5, -6, -6, -8, 5, 6, 7}));
}

/// One `disc` xform runs again and again on the thin rings that a julian makes.
void disc_julian(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back({.weight = parts.within({3, 8}),
                            .affine = parts.affine({0.7, 1.3}, {0, 0.6}),
                            .variations = {parts.variation("disc", {0.8, 1.2})},
                            .colour = 1,
                            .colour_speed = parts.within({0.12, 0.3})});
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine(1, {0, 0.3}),
                            .variations = {parts.variation("julian", {0.5, 1.2}, {{"power", {8, 50}}})},
                            .colour = 0,
                            .colour_speed = 0.9});
}

/// A Julia set, with a second root or a turn to fill it.
void julia_set(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back({.weight = parts.within({2, 5}),
                            .affine = parts.affine(1, {0.3, 1}),
                            .variations = {parts.variation("julian julian juliascope cpow", 1, {{"power", {2, 4}}})},
                            .colour = 1,
                            .colour_speed = parts.within({0.15, 0.4})});
    layer.xforms.push_back(
        {.weight = 1,
         .affine = parts.affine({0.5, 1.3}, {0, parts.chance(0.5) ? 0 : 0.8}),
         .variations = {parts.variation("spherical julian linear rings2 eyefish bubble", {0.25, 0.9})},
         .colour = 0,
         .colour_speed = parts.within({0.6, 0.9})});
    if (parts.chance(0.4)) add_filler(parts, layer, {0.1, 0.3}, {0.15, 0.3});
}

/// An inversion and a turn by a part of the circle grow petals.
void flower(PartGenerator& parts, Layer& layer) {
    const double petals = parts.integer(3, 8);
    layer.xforms.push_back(
        {.weight = parts.within({3, 6}),
         .affine = parts.affine({0.93, 1}, 0, 360 / petals + (parts.chance(0.5) ? 0 : parts.about(6))),
         .variations = {parts.variation("linear")},
         .colour = 1,
         .colour_speed = parts.within({0.05, 0.2})});
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine(1, {0.5, 1.6}),
                            .post = shift(parts.within({0, 1.2})),
                            .variations = {parts.variation("spherical spherical spherical ngon", {0.3, 1})},
                            .colour = 0,
                            .colour_speed = parts.within({0.5, 0.9})});
    if (parts.chance(0.5)) add_filler(parts, layer, {0.05, 0.2}, {0.15, 0.35});
}

/// `rings2` cuts the wreath that a julian makes into concentric bands.
void rings(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back({.weight = parts.within({3, 7}),
                            .affine = parts.affine({0.9, 1.1}, {0.05, 0.5}),
                            .variations = {parts.variation("rings2", {0.85, 1.05}, {{"val", {0.7, 1.1}}})},
                            .colour = 1,
                            .colour_speed = parts.within({0.1, 0.3})});
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine({0.6, 1.4}, {0, 0.6}),
                            .variations = {parts.variation("julian", {0.7, 1.3}, {{"power", {2, 12}}, {"dist", -1}})},
                            .colour = 0,
                            .colour_speed = 0.9});
}

/// Two or three plain contractions whose areas about add up to the whole: dragons, ferns and leaves.
void dragon(PartGenerator& parts, Layer& layer) {
    const int count = parts.integer(2, 3);
    double area_left = parts.within({0.92, 1.05});
    for (int i = 0; i < count; ++i) {
        const double area = i + 1 == count ? area_left : area_left * parts.within({0.55, 0.88});
        area_left -= area;
        layer.xforms.push_back({.weight = rounded(std::pow(area, parts.within({1.2, 1.6}))),
                                .affine = parts.affine(std::sqrt(area), i == 0 ? 0 : 1),
                                .variations = {parts.variation("linear")},
                                .colour = i == 0 ? 1 : 0.4 * (i - 1),
                                .colour_speed = rounded(std::min(1.15 * (1 - area), 0.9))});
    }
    if (parts.chance(0.6)) blend_in(layer.xforms.back(), parts.variation("spherical", {0.01, 0.15}));
}

/// Four half-size copies of a square, around a shape, bent by a final xform.
void tiles(PartGenerator& parts, Layer& layer) {
    const double turn = 90 * parts.integer(0, 3), size = parts.within({0.42, 0.5});
    const int sides = parts.one_of({3, 4, 4, 5, 6});
    for (int side = 0; side < sides; ++side) {
        const double degrees = 360.0 * side / sides;
        layer.xforms.push_back(
            {.weight = 1,
             .affine = similarity(size * std::sqrt(3.6 / sides), degrees + turn, from_polar(0.75, degrees * pi / 180)),
             .variations = {parts.variation("linear")},
             .colour = 1,
             .colour_speed = 0.3});
    }
    if (parts.chance(0.5)) add_filler(parts, layer, {0.2, 0.6}, {0.15, 0.3});
    layer.xforms.push_back({.weight = parts.within({0.8, 1.6}),
                            .affine = parts.affine({0.8, 3}, 0, parts.one_of({0, 45})),
                            .variations = {parts.variation("bubble eyefish spherical julian loonie scry", {0.25, 0.7})},
                            .colour = 0,
                            .colour_speed = 0.9});
}

/// A tiling of the hyperbolic disc.
void hyperbolic_tiles(PartGenerator& parts, Layer& layer) {
    layer.xforms.push_back({.weight = parts.within({3, 6}),
                            .affine = similarity(1, 180),
                            .variations = {parts.variation("hypertile1")},
                            .colour = 1,
                            .colour_speed = parts.within({0.2, 0.4})});
    layer.xforms.push_back({.weight = 1,
                            .affine = parts.affine({1, 3}),
                            .variations = {parts.variation("bubble hemisphere julian eyefish", {0.25, 0.5})},
                            .colour = 0,
                            .colour_speed = 0.9});
}

/// A few xforms that share a variation or two, one of them heavier than the rest.
void free_form(PartGenerator& parts, Layer& layer) {
    const Variation shared = parts.any_variation(shaping_variations);
    const int count = parts.integer(2, 4);
    for (int i = 0; i < count; ++i) {
        Xform xform{
            .weight = parts.within(i == 0 ? Range(2, 6) : Range(0.5, 1.5)),
            .affine = parts.affine(i == 0 ? Range(0.75, 1.1) : Range(0.4, 1.2), {0, 1.1}),
            .variations = {i == 0 || parts.chance(0.4) ? shared : parts.any_variation(shaping_variations, {0.4, 1})},
            .colour = i == 0 ? 1 : 0.3 * (i - 1),
            .colour_speed = parts.within(i == 0 ? Range(0.15, 0.35) : Range(0.5, 0.9))};
        if (parts.chance(0.2)) blend_in(xform, parts.any_variation(shaping_variations, {0.03, 0.25}));
        layer.xforms.push_back(xform);
    }
    if (parts.options().symmetry == 0 && parts.chance(0.3))
        editing::add_symmetry_xforms(layer, parts.one_of({-1, -1, 2, -2, 3}));
}

constexpr Pattern patterns[] = {
    {"spiral", spiral, 5, "linear spherical", {0.25, "spherical spherical julian curl bipolar"}},
    {"grand julian", grand_julian, 3, "julian", {0.5, "julian"}},
    {"gnarl", gnarl, 2, "waves2 julian", {0.35, "spherical julian"}},
    {"elliptic splits", elliptic_splits, 2, "elliptic splits", {1, "spherical julian juliascope bipolar curl", 0.7}},
    {"gasket", gasket, 1, "linear spherical", {1, "spherical spherical julian bipolar"}},
    {"snowflake", snowflake, 2, "linear", {0.2, "spherical", 1}},
    {"disc julian", disc_julian, 2, "disc julian", {0.6, "spherical julian julian"}},
    {"julia set", julia_set, 3, "julian", {0.3, "spherical julian"}},
    {"rings", rings, 2, "rings2 julian", {0.7, "spherical julian julian"}},
    {"flower", flower, 2, "linear spherical", {0.3, "spherical julian"}},
    {"dragon", dragon, 2, "linear", {0.75, "spherical julian julian curl bipolar"}},
    {"tiles", tiles, 2, "linear", {0.7, "spherical julian bipolar tanh", 1}},
    {"hyperbolic tiles", hyperbolic_tiles, 3, "hypertile1", {0.6, "bipolar curl spherical julian"}},
    {"free form", free_form, 3, "", {0.3, final_variations}},
};

} // namespace

const Pattern& choose_pattern(PartGenerator& parts) {
    std::vector<const Pattern*> weighted;
    for (const Pattern& pattern : patterns)
        if (parts.allows(pattern.needs)) weighted.insert(weighted.end(), pattern.odds, &pattern);
    return *parts.one_of(weighted);
}

} // namespace kiln::breeding
