#include "render/strips.hpp"

#include "postprocess/filter_plan.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t mebibyte = std::size_t(1) << 20;

/// The GPU's density estimator sums cells in patches of this many rows, so strips must start on a multiple of it to
/// round as the whole picture does.
constexpr int row_step = 4;

int overlap_rows(const FilterPlan& plan) {
    const int gutter_left = plan.cells_under({0, 0, 1, 1}).top;
    const int cells = plan.estimator.reach() + plan.estimator.border - gutter_left;
    return round_up(divide_up(std::max(cells, 0), plan.grid.supersample), row_step);
}

/// Works out whether a strip of a job fits in a budget.
struct StripMemory {
    const Device& device;
    const RenderOptions& options;
    int channels;
    std::size_t max_cells;
    DeviceTraits traits = device.traits();

    std::size_t working_bytes(const MemoryBudget& budget) const {
        return std::min(budget.device / 8, traits.max_queue_bytes);
    }

    /// The pixels, and an encoder's filtered, compressed and joined copies of them.
    std::size_t on_host(const Grid& strip) const { return 4 * pixel_bytes(options.depth) * strip.width * strip.height; }

    std::size_t on_device(const Grid& strip) const {
        return device.bytes_for({strip, channels}, options.mode, options.depth) +
               (traits.has_own_memory ? 0 : on_host(strip));
    }

    bool fits(const Grid& strip, const MemoryBudget& budget) const {
        // A very small budget is not refused for the overhead that any render has.
        const auto usable = [&](std::size_t bytes) { return bytes - std::min(bytes / 3, traits.overhead_bytes); };
        return strip.cells() <= max_cells && on_device(strip) + working_bytes(budget) <= usable(budget.device) &&
               on_host(strip) <= usable(budget.host);
    }
};

} // namespace

StripLayout lay_out_strips(const RenderJob& job, const Device& device, const Ranks& ranks, const MemoryBudget& budget) {
    const Grid& grid = job.grid();
    // Under motion blur, the opacities are known only to the pass's own plans.
    const bool is_planned = !job.planned.empty() && !job.planned[0].plans.empty();
    const StripMemory memory{device, job.options, job.channels(),
                             device.max_strip_cells(is_planned ? *job.planned[0].plans[0] : *job.plan)};
    if (std::ranges::min(ranks.gather(int(memory.fits(grid, budget)))) == 1)
        return {{{0, grid.height, grid}}, grid, memory.working_bytes(budget), memory.on_device(grid)};

    const int overlap = overlap_rows(FilterPlan(job.post_process.filter, grid));
    const auto grid_for = [&](int rows) { return grid.strip(0, std::min(rows + 2 * overlap, grid.height)); };
    if (!memory.fits(grid_for(row_step), budget)) {
        std::size_t enough = mebibyte;
        while (enough < mebibyte << 20 && !memory.fits(grid_for(row_step), {enough, enough}))
            enough += divide_up(enough / 8, mebibyte) * mebibyte;
        throw InputError(job.flame.info.location,
                         "{}x{} at supersample {} does not fit in memory, even in strips: they need about {} MiB",
                         grid.width, grid.height, grid.supersample, enough / mebibyte);
    }
    int max_rows = row_step;
    while (max_rows < grid.height && memory.fits(grid_for(max_rows + row_step), budget)) max_rows += row_step;
    const int count = divide_up(grid.height, std::ranges::min(ranks.gather(max_rows)));
    const int rows = round_up(divide_up(grid.height, count), row_step);

    StripLayout layout{{}, grid_for(rows), memory.working_bytes(budget), memory.on_device(grid_for(rows))};
    for (int top = 0; top < grid.height; top += rows) {
        const int first = std::max(top - overlap, 0), end = std::min(top + rows + overlap, grid.height);
        layout.strips.push_back({top, std::min(rows, grid.height - top), grid.strip(first, end - first)});
    }
    return layout;
}

Image without_overlap(Image image, const Strip& strip) {
    image.rgba.erase(image.rgba.begin(),
                     image.rgba.begin() + std::ptrdiff_t(image.row_bytes()) * (strip.top - strip.grid.above));
    image.rgba.resize(image.row_bytes() * strip.rows);
    image.height = strip.rows;
    return image;
}

} // namespace kiln
