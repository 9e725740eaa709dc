#include "viewer/live/fit.hpp"

#include "render/studio.hpp"
#include "viewer/model/scene.hpp"

#include <algorithm>
#include <numeric>

namespace kiln::viewer {
namespace {

constexpr int side = 256, most_rounds = 6;
constexpr double widest_view = 4096, samples_per_cell = 4;
/// Many flames thin out without end, so this share of the samples is left outside each edge.
constexpr double outliers = 0.01, margin = 1.12;

/// The first cell and the end of the span that holds all but the outliers.
std::pair<int, int> bulk_of(const std::vector<u64>& counts) {
    const auto spare = u64(outliers * double(std::reduce(counts.begin(), counts.end())));
    int first = 0, last = side - 1;
    for (u64 passed = counts[first]; passed <= spare && first < last;) passed += counts[++first];
    for (u64 passed = counts[last]; passed <= spare && first < last;) passed += counts[--last];
    return {first, last + 1};
}

Rect bulk_of(const Histogram& histogram) {
    std::vector<u64> by_column(side), by_row(side);
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            by_column[column] += histogram.at(column, row, channel::count);
            by_row[row] += histogram.at(column, row, channel::count);
        }
    }
    const auto [left, right] = bulk_of(by_column);
    const auto [top, bottom] = bulk_of(by_row);
    return {double(left), double(top), double(right - left), double(bottom - top)};
}

} // namespace

Flame fit_to_frame(Device& device, Flame flame, Look look) {
    Studio studio(device);
    Flame scout = fitted_flame(flame, look, side, side, samples_per_cell);
    scout.passes = 1;
    Camera camera{{0, 0}, {side / 2.0, side / 2.0}, side / widest_view, flame.rotate};
    double pixels_per_unit = camera_of(flame, look, {0, 0, double(flame.width), double(flame.height)}).pixels_per_unit;

    for (int round = 0; round < most_rounds; ++round) {
        reframe(scout, look, camera, side, side);
        const auto plan = std::make_shared<const SamplePlan>(scout, look, Grid{side, side}, Sampling{});
        const auto statistics = studio.accumulate(plan, {.mode = Mode::packed, .specialise = Specialise::never});
        if (!statistics || statistics->deposits == 0) throw Error("this flame draws nothing that could be fitted");

        const Rect bulk = bulk_of(studio.histogram());
        const double extent = std::max(bulk.width, bulk.height);
        camera.centre = camera.to_plane(bulk.centre());
        if (extent >= side / 6.0) {
            pixels_per_unit =
                camera.pixels_per_unit * std::min(flame.width / bulk.width, flame.height / bulk.height) / margin;
            break;
        }
        camera.pixels_per_unit *= side / (3 * extent);
    }
    const Position middle{flame.width / 2.0, flame.height / 2.0};
    reframe(flame, look, {camera.centre, middle, pixels_per_unit, flame.rotate}, flame.width, flame.height);
    return flame;
}

} // namespace kiln::viewer
