#include "flame/gradient.hpp"

#include "flame/palette.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln {
namespace {

double to_8_bits(double channel) { return std::round(255 * std::clamp(channel, 0.0, 1.0)) / 255; }

int wrapped(int entry) { return (entry % gradient_entries + gradient_entries) % gradient_entries; }

double distance(const Rgba& x, const Rgba& y) {
    return std::max({std::abs(x.r - y.r), std::abs(x.g - y.g), std::abs(x.b - y.b), std::abs(x.a - y.a)});
}

Rgba adjusted(const Rgba& colour, const PaletteAdjustment& by) {
    if (by == PaletteAdjustment{.rotation = by.rotation}) return colour;
    const Hsv was = to_hsv(colour);
    const Rgba turned = to_rgb({was.hue + by.hue, std::min(was.saturation * (1 + by.saturation), 1.0),
                                std::min(was.value * (1 + by.brightness), 1.0)});
    const auto stretched = [&](double channel) { return to_8_bits(0.5 + (channel - 0.5) * (1 + by.contrast)); };
    return {stretched(turned.r), stretched(turned.g), stretched(turned.b), colour.a};
}

} // namespace

Palette blend_stops(std::span<const Stop> stops) {
    std::map<int, Rgba> in_order;
    for (const Stop& stop : stops) in_order[wrapped(stop.entry)] = stop.colour;
    Palette palette(gradient_entries, {0, 0, 0, 1});
    for (const auto& [start, from] : in_order) {
        const auto after = in_order.upper_bound(start);
        const auto& [end, to] = after == in_order.end() ? *in_order.begin() : *after;
        const int gap = wrapped(end - start - 1) + 1;
        for (int step = 0; step < gap; ++step) {
            const auto mix = [&](double a, double b) { return to_8_bits(std::lerp(a, b, double(step) / gap)); };
            palette[wrapped(start + step)] = {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b),
                                              mix(from.a, to.a)};
        }
    }
    return palette;
}

Palette palette_of(std::span<const Rgba> colours) {
    if (colours.empty() || colours.size() >= gradient_entries) return {colours.begin(), colours.end()};
    std::vector<Stop> stops;
    const auto spans = double(std::max(colours.size() - 1, std::size_t(1)));
    for (const Rgba& colour : colours)
        stops.push_back({int(std::lround(double(stops.size()) * (gradient_entries - 1) / spans)), colour});
    return blend_stops(stops);
}

std::vector<Stop> fit_stops(const Palette& palette, std::size_t max_stops) {
    constexpr double close_enough = 8.0 / 255;
    const auto stop_at = [&](int entry) {
        return Stop{entry, sample_palette(palette, (entry + 0.5) / gradient_entries)};
    };
    std::vector<Stop> stops{stop_at(0), stop_at(gradient_entries - 1)};
    while (stops.size() < max_stops) {
        const Palette blend = blend_stops(stops);
        std::array<double, gradient_entries> errors{};
        for (int entry = 0; entry < gradient_entries; ++entry)
            errors[entry] = distance(blend[entry], stop_at(entry).colour);
        // A user could not pick out a stop that stood within three entries of another.
        for (const Stop& stop : stops)
            for (int near = -3; near <= 3; ++near) errors[wrapped(stop.entry + near)] = 0;
        const auto* worst = std::ranges::max_element(errors);
        if (*worst <= close_enough) break;
        stops.push_back(stop_at(int(worst - errors.data())));
    }
    std::ranges::sort(stops, {}, &Stop::entry);
    return stops;
}

Rgba sample_palette(const Palette& palette, double position) {
    const auto size = double(palette.size());
    return palette.at(std::size_t(std::clamp(position * size, 0.0, size - 1)));
}

Palette adjusted(Palette palette, const PaletteAdjustment& adjustment) {
    const auto shift = long(wrapped(adjustment.rotation) * palette.size() / gradient_entries);
    std::rotate(palette.begin(), palette.end() - shift, palette.end());
    for (Rgba& colour : palette) colour = adjusted(colour, adjustment);
    return palette;
}

std::vector<Stop> adjusted(std::vector<Stop> stops, const PaletteAdjustment& adjustment) {
    for (Stop& stop : stops) stop = {wrapped(stop.entry + adjustment.rotation), adjusted(stop.colour, adjustment)};
    return stops;
}

} // namespace kiln
