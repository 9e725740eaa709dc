#include "breeding/parts.hpp"
#include "flame/palette.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

/// The hues, in degrees, of a colour's shadow and of its light. Painters turn shadows towards violet and lights
/// towards yellow or cyan, which keeps both from looking muddy.
struct HueRange {
    double shadow, light;
};
constexpr HueRange warm_hues[] = {{-15, 45}, {5, 42}, {22, 48}, {-40, 20}, {-70, -15}, {-30, 38}};
constexpr HueRange cool_hues[] = {{235, 185}, {215, 195}, {205, 160}, {265, 205}, {185, 95}, {250, 300}, {195, 172}};

/// Three shades of one colour: a dark one, a full one and a pale one.
std::array<Rgba, 3> shades(Rng& rng, HueRange hues) {
    const double turn = rng.about(8), strength = rng.within({0.75, 1});
    const auto shade = [&](double place, double saturation, double value) {
        return to_rgb({(turn + std::lerp(hues.shadow, hues.light, place)) / 360, strength * saturation, value});
    };
    return {shade(0, 0.9, 0.55), shade(0.55, 0.92, 0.95), shade(1, 0.5, 1)};
}

std::vector<Rgba> random_stops(Rng& rng) {
    auto first = shades(rng, rng.one_of(warm_hues)), second = shades(rng, rng.one_of(cool_hues));
    if (rng.chance(0.5)) std::swap(first, second);
    const Rgba cream{1, 0.96, 0.86, 1};
    switch (rng.below(5)) {
    case 0: return {first[0], first[1], first[2], cream};
    case 1: return {first[0], first[1], first[2], second[2], second[1], second[0]};
    case 2: return {first[1], first[0], second[0], second[1], second[2]};
    case 3: return {first[0], first[1], first[2], second[0], second[1], second[2], cream};
    default: return {first[0], first[1], second[1], second[2], cream};
    }
}

} // namespace

Palette PartGenerator::palette() {
    std::vector<Rgba> stops = random_stops(*this);
    if (chance(0.3)) std::ranges::reverse(stops);
    Palette colours(256);
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const double place = double(i * (stops.size() - 1)) / double(colours.size());
        const Rgba &from = stops[std::size_t(place)], &to = stops[std::size_t(place) + 1];
        const auto channel = [&](double Rgba::*member) {
            return std::round(255 * std::lerp(from.*member, to.*member, place - std::floor(place))) / 255;
        };
        colours[i] = {channel(&Rgba::r), channel(&Rgba::g), channel(&Rgba::b), 1};
    }
    return colours;
}

} // namespace kiln::breeding
