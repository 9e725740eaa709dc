#include "render/strips.hpp"

#include "postprocess/filter_plan.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t mebibyte = std::size_t(1) << 20;

/// The GPU's density estimator sums cells in patches of this many rows, so bands must start on a multiple of it to
/// round as the whole picture does.
constexpr int row_step = 4;

int overlap_rows(const FilterPlan& plan) {
    const int gutter_left = plan.cells_under({0, 0, 1, 1}).top;
    const int cells = plan.estimator.reach() + plan.estimator.border - gutter_left;
    return round_up(divide_up(std::max(cells, 0), plan.grid.supersample), row_step);
}

/// What a band needs, by the table in docs/rendering.md.
class Needs {
public:
    Needs(const RenderSettings& settings, int channels, const Room& room)
        : on_gpu_(room.backend == Backend::cuda), pixel_bytes_(pixel_bytes(settings.depth)), room_(room) {
        const bool weighted = channels == WeightedBin::channels;
        const std::size_t packed = sizeof(u64) * (weighted ? words_in<WeightedBin, u64> : words_in<PlainBin, u64>);
        const std::size_t floats = sizeof(float) * round_up(channels, 4), estimator = 3;
        cell_bytes_ =
            channels * sizeof(u64) + (has_float_bins(settings.accumulation.mode) ? floats : packed) + estimator;
    }

    std::size_t working() const { return std::min(room_.device / 8, (on_gpu_ ? 1792 : 1024) * mebibyte); }

    std::size_t on_device(const Grid& band) const {
        const std::size_t filtering = std::min(2 * band.cells() * sizeof(Light), 136 * mebibyte);
        return band.cells() * cell_bytes_ + pixels_of(band) * sizeof(Light) +
               (on_gpu_ ? pixels_of(band) * pixel_bytes_ + filtering : on_host(band));
    }

    bool fit(const Grid& band) const {
        return band.cells() < std::size_t(1) << 31 && on_device(band) + working() <= beside_program(room_.device) &&
               on_host(band) <= beside_program(room_.host);
    }

private:
    static std::size_t pixels_of(const Grid& band) { return std::size_t(band.width) * band.height; }

    /// The pixels, and an encoder's filtered, compressed and joined copies of them.
    std::size_t on_host(const Grid& band) const { return 4 * pixels_of(band) * pixel_bytes_; }

    /// Less what any render takes: code, the GPU's context and walkers, and buffers for files. A very small room is
    /// not refused for that.
    std::size_t beside_program(std::size_t bytes) const {
        return bytes - std::min(bytes / 3, (on_gpu_ ? 768 : 96) * mebibyte);
    }

    bool on_gpu_;
    std::size_t pixel_bytes_, cell_bytes_;
    Room room_;
};

} // namespace

const Grid& StripLayout::tallest() const {
    return std::ranges::max_element(strips, {}, [](const Strip& strip) { return strip.band.height; })->band;
}

StripLayout lay_out_strips(const Flame& flame, const RenderSettings& settings, int channels, const Room& room) {
    const Grid grid = make_grid(flame, settings.look);
    const Needs needs(settings, channels, room);
    if (needs.fit(grid)) return {{{0, grid.height, grid}}, needs.working(), needs.on_device(grid)};

    const int overlap = overlap_rows(FilterPlan(post_process_settings(flame, settings.look).filter, grid));
    const auto band_for = [&](int rows) { return grid.strip(0, std::min(rows + 2 * overlap, grid.height)); };
    if (!needs.fit(band_for(row_step))) {
        std::size_t enough = mebibyte;
        while (enough < mebibyte << 20 &&
               !Needs(settings, channels, {room.backend, enough, enough}).fit(band_for(row_step)))
            enough += divide_up(enough / 8, mebibyte) * mebibyte;
        throw InputError(flame.info.location,
                         "{}x{} at supersample {} does not fit in memory, even in strips: they need about {} MiB",
                         grid.width, grid.height, grid.supersample, enough / mebibyte);
    }
    int max_rows = row_step;
    while (max_rows < grid.height && needs.fit(band_for(max_rows + row_step))) max_rows += row_step;
    const int rows = round_up(divide_up(grid.height, divide_up(grid.height, max_rows)), row_step);

    StripLayout layout{.working_bytes = needs.working(), .device_bytes = needs.on_device(band_for(rows))};
    for (int top = 0; top < grid.height; top += rows) {
        const int first = std::max(top - overlap, 0), end = std::min(top + rows + overlap, grid.height);
        layout.strips.push_back({top, std::min(rows, grid.height - top), grid.strip(first, end - first)});
    }
    return layout;
}

} // namespace kiln
