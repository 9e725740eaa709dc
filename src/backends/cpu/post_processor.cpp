// Each task takes one tile of pixels through density estimation and the filter, in a buffer that stays in its cache.
// A cell receives light in the order of the cells that give it, so neither tiling nor threads change a sum.

#include "backends/cpu/post_processor.hpp"

#include "postprocess/filter_plan.hpp"
#include "postprocess/tone.hpp"
#include "util/error.hpp"
#include "util/platform/memory_limits.hpp"
#include "util/platform/pages.hpp"
#include "util/stopwatch.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace kiln::cpu {
namespace {

/// A blur is the product of two Gaussians, one along each axis, within a disc.
struct BlurProfile {
    explicit BlurProfile(const Blur& blur) : peak(blur.peak), reach(blur.reach) {
        for (int offset = -reach; offset <= reach; ++offset) {
            const auto squared = float(offset * offset);
            int half = int(std::sqrt(blur.width_squared - squared)) + 1;
            while (!covers(blur.width_squared, float(half * half), squared)) --half;
            weights.push_back(std::exp2(blur.falloff * squared));
            half_widths.push_back(half);
        }
    }

    float peak;
    int reach;
    std::vector<float> weights;   ///< From -reach to reach.
    std::vector<int> half_widths; ///< Of the disc's rows, from -reach to reach.
};

/// Filters one pass of one picture.
class FilterPass {
public:
    FilterPass(const FilterPlan& plan, const CellReader& reader, u16* blurs, std::stop_token stop)
        : plan_(plan), reader_(reader), profiles_(plan.estimator.blurs.begin(), plan.estimator.blurs.end()),
          blurs_(blurs), stop_(std::move(stop)) {}

    void choose_blurs(int row) const {
        const int columns = plan_.grid.columns();
        u16* blurs = blurs_ + std::size_t(row) * columns;
        for (int column = 0; column < columns; ++column) blurs[column] = u16(reader_.blur_at(column, row));
    }

    void filter(const Region& pixels, std::vector<Light>& scratch, Light* picture, bool adds) const {
        const Region cells = plan_.cells_under(pixels);
        const int side = plan_.grid.supersample, taps = int(plan_.filter.size()), width = cells.width();
        scratch.assign(cells.area() + width, Light{});
        estimate(cells, scratch.data());

        Light* line = scratch.data() + cells.area();
        for (int y = 0; y < pixels.height(); ++y) {
            const Light* top = scratch.data() + std::size_t(y) * side * width;
            for (int x = 0; x < width; ++x) line[x] = weighted_sum(top + x, width, plan_.filter.data(), taps);
            Light* out = picture + std::size_t(pixels.top + y) * plan_.grid.width + pixels.left;
            for (int x = 0; x < pixels.width(); ++x) {
                const Light light = weighted_sum(line + x * side, 1, plan_.filter.data(), taps);
                out[x] = adds ? out[x] + light : light;
            }
        }
    }

private:
    void estimate(const Region& cells, Light* lights) const {
        const int reach = plan_.estimator.reach(), columns = plan_.grid.columns();
        const Region sources{std::max(cells.left - reach, 0), std::max(cells.top - reach, 0),
                             std::min(cells.right + reach, columns), std::min(cells.bottom + reach, plan_.grid.rows())};
        for (int row = sources.top; row < sources.bottom && !stop_.stop_requested(); ++row) {
            const u16* blurs = blurs_ + std::size_t(row) * columns;
            const int rows_away = std::max({cells.top - row, row - cells.bottom + 1, 0});
            for (int column = sources.left; column < sources.right; ++column) {
                const BlurProfile& profile = profiles_[blurs[column]];
                if (std::max({cells.left - column, column - cells.right + 1, rows_away}) > profile.reach) continue;
                spread(profile.peak * reader_.light_at(column, row), profile, column - cells.left, row - cells.top,
                       cells, lights);
            }
        }
    }

    /// (x, y) is measured from the window's corner.
    static void spread(const Light light, const BlurProfile& profile, int x, int y, const Region& cells,
                       Light* lights) {
        const float* weights = profile.weights.data() + profile.reach;
        const int* half_widths = profile.half_widths.data() + profile.reach;
        const int width = cells.width(), lowest = std::min(profile.reach, cells.height() - 1 - y);
        for (int down = std::max(-profile.reach, -y); down <= lowest; ++down) {
            const Light share = weights[down] * light;
            Light* line = lights + std::size_t(y + down) * width;
            const int last = std::min(half_widths[down], width - 1 - x);
            for (int across = std::max(-half_widths[down], -x); across <= last; ++across)
                line[x + across] = line[x + across] + weights[across] * share;
        }
    }

    const FilterPlan& plan_;
    CellReader reader_;
    std::vector<BlurProfile> profiles_;
    u16* blurs_;
    std::stop_token stop_;
};

void filter_radially(const RadialFilter& filter, const Region& pixels, const Region& cells, std::vector<Light>& lights,
                     Light* picture) {
    lights.clear();
    for (int row = cells.top; row < cells.bottom; ++row)
        for (int column = cells.left; column < cells.right; ++column) lights.push_back(filter.light_at(column, row));
    const std::size_t width = filter.histogram.format.grid.width;
    for (int y = pixels.top; y < pixels.bottom; ++y)
        for (int x = pixels.left; x < pixels.right; ++x)
            picture[y * width + x] = filter.pixel_at(x, y, lights.data(), cells);
}

class CpuPostProcessor final : public PostProcessor {
public:
    /// TBB prints a warning if it is asked for more threads than there are cores.
    explicit CpuPostProcessor(int threads)
        : arena_(threads > 0 ? std::min(threads, tbb::info::default_concurrency()) : tbb::task_arena::automatic) {}

    void reserve(const FilterSettings& /*settings*/, const Grid& grid, Depth depth) override {
        // The system grants memory that it does not have, so what the whole render will touch is counted here.
        const std::size_t bytes = grid.cells() * (PlainBin::channels * sizeof(u64) + sizeof(u16)) +
                                  std::size_t(grid.width) * grid.height * (sizeof(Light) + pixel_bytes(depth));
        if (bytes > counted_bytes_ && bytes - counted_bytes_ > available_memory())
            throw make_error("{}x{} at supersample {} does not fit in memory: it needs at least {:.1f} GiB", grid.width,
                             grid.height, grid.supersample, double(bytes) * 0x1p-30);
        make_room(grid);
        counted_bytes_ = std::max(counted_bytes_, bytes);
    }

    void filter(const HistogramView& histogram, const FilterSettings& settings, int pass, u64 iterations,
                const std::stop_token& stop) override {
        const Stopwatch stopwatch;
        const FilterPlan plan(settings, histogram.format.grid);
        const Grid& grid = plan.grid;
        if (pass > 0 && grid != grid_) throw make_error("the passes of one picture differ in size");
        make_room(grid);
        if (plan.radial) {
            const RadialFilter radial = plan.radial->filter(settings, histogram, iterations);
            for_each_tile(plan, stop, [&](const Region& pixels, std::vector<Light>& scratch) {
                filter_radially(radial, pixels, plan.cells_under(pixels), scratch, picture_);
            });
        } else {
            const FilterPass filter_pass(plan, plan.reader(histogram, pass, iterations), blurs_, stop);
            in_parallel(grid.rows(), [&](int row) {
                if (!stop.stop_requested()) filter_pass.choose_blurs(row);
            });
            for_each_tile(plan, stop, [&](const Region& pixels, std::vector<Light>& scratch) {
                filter_pass.filter(pixels, scratch, picture_, pass > 0);
            });
        }
        grid_ = grid;
        seconds_ = (pass > 0 ? seconds_ : 0) + stopwatch.seconds();
    }

    Image tone_map(const ToneSettings& settings, bool transparent, Depth depth) override {
        Image image = blank_image(grid_.width, grid_.height, depth);
        tone_map_into(image.rgba.data(), settings, transparent, depth);
        return image;
    }

    void tone_map_into(u8* rgba, const ToneSettings& settings, bool transparent, Depth depth) override {
        const TonePlan plan(settings, grid_, transparent);
        if (depth == Depth::eight) return map_tone(rgba, plan.tone);
        map_tone(rgba, [tone = plan.tone, depth](const Light& light, int x, int y) {
            return tone.deep(light, x, y, depth == Depth::half);
        });
    }

    double seconds() const override { return seconds_; }

private:
    void make_room(const Grid& grid) {
        if (grid != grid_) grid_ = {};
        const std::size_t pixels = std::size_t(grid.width) * grid.height;
        pages_.reserve(pixels * sizeof(Light) + grid.cells() * sizeof(u16),
                       fmt::format("{}x{} at supersample {}", grid.width, grid.height, grid.supersample));
        picture_ = reinterpret_cast<Light*>(pages_.data());
        blurs_ = reinterpret_cast<u16*>(picture_ + pixels);
    }

    /// Calls body(pixels, scratch) for each tile of the picture, where `scratch` belongs to the calling thread.
    template <class Body> void for_each_tile(const FilterPlan& plan, const std::stop_token& stop, const Body& body) {
        const Grid& grid = plan.grid;
        // Neighbouring tiles both work on the cells between them, so tiles grow with what reaches across.
        const int side = divide_up(std::max({96, 2 * plan.width(), 2 * plan.estimator.reach()}), grid.supersample);
        const int across = divide_up(grid.width, side);
        tbb::enumerable_thread_specific<std::vector<Light>> scratch;
        in_parallel(across * divide_up(grid.height, side), [&](int tile) {
            if (stop.stop_requested()) return;
            const int left = tile % across * side, top = tile / across * side;
            body({left, top, std::min(left + side, grid.width), std::min(top + side, grid.height)}, scratch.local());
        });
    }

    template <class Formula> void map_tone(u8* rgba, const Formula& formula) {
        const Stopwatch stopwatch;
        in_parallel(grid_.height, [&](int row) {
            // Local copies, so that the compiler need not reload them after each pixel is stored.
            const Formula own = formula;
            const Light* picture = picture_;
            const std::size_t first = std::size_t(row) * grid_.width;
            u8* const out = rgba;
            for (int x = 0, width = grid_.width; x < width; ++x) {
                const auto pixel = own(picture[first + x], x, row);
                std::memcpy(out + sizeof pixel * (first + x), &pixel, sizeof pixel);
            }
        });
        seconds_ += stopwatch.seconds();
    }

    template <class Body> void in_parallel(int count, const Body& body) {
        arena_.execute([&] { tbb::parallel_for(0, count, body); });
    }

    tbb::task_arena arena_;
    Grid grid_; ///< Of the picture that has been filtered.
    Pages pages_;
    Light* picture_ = nullptr;
    u16* blurs_ = nullptr;
    std::size_t counted_bytes_ = 0;
    double seconds_ = 0;
};

} // namespace

std::unique_ptr<PostProcessor> make_post_processor(int threads) { return std::make_unique<CpuPostProcessor>(threads); }

} // namespace kiln::cpu
