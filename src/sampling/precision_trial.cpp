// Orbits are run in both precisions with the same random numbers. Most flames contract, so that the two runs of a pair
// stay together. A chaotic flame parts them however small the rounding, and its picture is right all the same. So the
// trial looks for the three ways in which rounding does change a picture:
// - One step puts samples on a lattice that is not much finer than the pixels.
// - Several steps misplace samples. Then independent pairs agree on where single precision has too many.
// - Once in thousands of steps it puts a walker exactly on a point or line that the xforms never leave.

#include "sampling/precision_trial.hpp"

#include "sampling/trace.hpp"

#include <algorithm>
#include <bit>

namespace kiln {
namespace {

constexpr u32 pair_count = 12;

/// The differences between the two precisions' histograms, for each pair of orbits.
class Differences {
public:
    void add(u32 bin, u32 pair, bool in_single) { entries_.push_back((u64(bin) * pair_count + pair) * 2 + in_single); }

    /// Whether the pairs agree beyond chance, on a visible share of the samples.
    bool are_systematic() {
        // The share is a triangular discrimination. Losing a fifth of the light, or moving a fiftieth, gives this.
        constexpr double visible_share = 0.01;
        // In standard deviations. Five pairs that differ alike are just enough.
        constexpr double significant = 3;

        if (entries_.empty()) return false;
        std::ranges::sort(entries_);
        std::array<std::array<double, pair_count>, pair_count> products{};
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            const auto first = entry;
            const u64 bin = *first / 2 / pair_count;
            std::array<int, pair_count> excess{};
            for (; entry != entries_.end() && *entry / 2 / pair_count == bin; ++entry)
                excess[*entry / 2 % pair_count] += *entry % 2 == 1 ? 1 : -1;
            if (entry - first < 2) continue;
            const double weight = 1 / double(entry - first - 1);
            for (u32 one = 0; one < pair_count; ++one)
                for (u32 other = 0; excess[one] != 0 && other < one; ++other)
                    products[one][other] += weight * excess[one] * excess[other];
        }
        // If the precisions are alike, each product is as likely to be negative as positive.
        double sum = 0, variance = 0;
        for (const auto& row : products) {
            for (const double product : row) {
                sum += product;
                variance += product * product;
            }
        }
        const double share = 2 * sum / double(entries_.size()) * pair_count / (pair_count - 1);
        return share > visible_share && sum > significant * std::sqrt(variance);
    }

private:
    std::vector<u64> entries_;
};

/// Compares the precisions in coarse patches, which show light that has moved, and in pixels, which show stripes.
class Comparison {
public:
    Comparison(const PictureFrame& frame, const Trace& first)
        : frame_(frame), widening_(widening_for(frame, first)),
          patch_(std::max(frame.half_size.x, frame.half_size.y) * 2 / patches_across) {}

    void add(u32 pair, const Trace& singles, const Trace& doubles) {
        for (std::size_t step = 0; step < std::min(singles.points.size(), doubles.points.size()); ++step) {
            const bool parted = are_apart(singles.points[step], doubles.points[step]);
            for (const Trace* trace : {&singles, &doubles}) {
                // A pair that is together counts in one bin, even where a border runs between its two points.
                const Vec2<double> pixel = pixel_of((parted ? *trace : doubles).points[step]);
                if (!is_in_frame(pixel)) continue;
                ++samples_;
                parted_ += parted;
                if (step % 2 == 0) patches_.add(bin_of((1 / patch_) * pixel), pair, trace == &singles);
                pixels_.add(bin_of(pixel), pair, trace == &singles);
            }
        }
    }

    /// Whether the picture tells two points apart.
    bool are_apart(Vec2<double> one, Vec2<double> other) const {
        const Vec2<double> a = pixel_of(one), b = pixel_of(other);
        return (is_in_frame(a) || is_in_frame(b)) && !(std::abs(a.x - b.x) < 0.5 && std::abs(a.y - b.y) < 0.5);
    }

    bool have_parted() const { return double(parted_) > 0.005 * double(samples_); }
    bool differ() { return have_parted() && (patches_.are_systematic() || pixels_.are_systematic()); }

private:
    static constexpr int patches_across = 24;

    bool is_in_frame(Vec2<double> pixel) const {
        return std::abs(pixel.x) < frame_.half_size.x && std::abs(pixel.y) < frame_.half_size.y;
    }

    /// Too few of a trial's samples fall in a close-up, which is therefore judged with its surroundings.
    static double widening_for(const PictureFrame& frame, const Trace& trace) {
        std::vector<double> reaches;
        for (const Vec2<double> point : trace.points)
            if (const double reach = frame.reach_of(frame.pixel_of(point)); std::isfinite(reach))
                reaches.push_back(reach);
        if (reaches.empty()) return 1;
        const auto twentieth = reaches.begin() + std::ssize(reaches) / 20;
        std::ranges::nth_element(reaches, twentieth);
        return *twentieth < 1 ? 1 : 2 * *twentieth;
    }

    Vec2<double> pixel_of(Vec2<double> point) const { return (1 / widening_) * frame_.pixel_of(point); }

    /// A hash of the unit square that a place is in. Flames put lines along the axes, where the least error would cross
    /// a border, so the squares are set off from them.
    static u32 bin_of(Vec2<double> place) {
        constexpr double offset = 1'000'000.381966;
        return u32(scramble(u64(u32(place.x + offset)) << 32 | u32(place.y + offset)));
    }

    PictureFrame frame_;
    double widening_, patch_;
    u64 samples_ = 0, parted_ = 0; ///< Of both precisions, in the picture.
    Differences patches_, pixels_;
};

/// Whether the walker keeps to a few values of x, or of y, over some steps from `first` on.
bool is_stuck(const Trace& trace, std::size_t first) {
    constexpr std::size_t steps = 32, max_values = steps / 4;
    if (first + steps > trace.walker_points.size()) return false;
    return std::ranges::any_of(std::array{&Vec2<double>::x, &Vec2<double>::y}, [&](auto coordinate) {
        std::array<u64, steps> values{};
        for (std::size_t step = 0; step < steps; ++step)
            values[step] = std::bit_cast<u64>(trace.walker_points[first + step].*coordinate);
        std::ranges::sort(values);
        return std::size_t(std::unique(values.begin(), values.end()) - values.begin()) <= max_values;
    });
}

/// Whether a walker is stuck for much of an orbit in single precision, while in double it goes on drawing elsewhere.
/// Only orbits that get stuck are run in double, which leaves time for more of them.
bool rounding_traps(const SamplePlan& plan, const Comparison& comparison) {
    constexpr TraceLimits trap_limits{.steps = 10'500, .work = 110'000};
    constexpr u64 max_work = 300'000;
    constexpr u32 max_orbits = 8;
    constexpr std::size_t stride = 128, looked_at = 16;
    u64 work = 0, orbit_work = 0;
    // An orbit starts only if there is time for it in both precisions.
    for (u32 number = pair_count; number < pair_count + max_orbits && work + 2 * orbit_work <= max_work; ++number) {
        const Trace singles = trace_orbits(plan, Precision::float32, number, trap_limits);
        work += orbit_work = singles.work;
        std::vector<std::size_t> stuck_steps;
        for (std::size_t step = 0; step < singles.points.size(); step += stride)
            if (is_stuck(singles, step)) stuck_steps.push_back(step);
        const std::size_t tenth = singles.points.size() / stride / 10;
        if (stuck_steps.size() <= tenth) continue;

        const Trace doubles = trace_orbits(plan, Precision::float64, number, trap_limits);
        work += doubles.work;
        const auto shows = [&](std::size_t first) {
            if (first + looked_at > doubles.points.size() || is_stuck(doubles, first)) return false;
            for (std::size_t step = first; step < first + looked_at; ++step)
                if (comparison.are_apart(singles.points[step], doubles.points[step])) return true;
            return false;
        };
        if (std::size_t(std::ranges::count_if(stuck_steps, shows)) > tenth / 2) return true;
    }
    return false;
}

/// Whether one step's rounding moves many samples by a fair part of a pixel. They then lie on a lattice, which shows as
/// stripes. A chaotic flame magnifies its errors only over many steps, so it passes.
bool rounding_makes_stripes(const SamplePlan& plan) {
    constexpr double visible_pixels = 1.0 / 16, visible_share = 0.1;
    constexpr std::size_t min_samples = 20;
    const PictureFrame frame(plan);
    const auto [rounded, exact] = trace_rounding(plan, {.steps = 2'000, .work = 10'000, .warm_up = 20});
    std::size_t in_frame = 0, moved = 0;
    for (std::size_t step = 0; step < exact.size(); ++step) {
        const Vec2<double> pixel = frame.pixel_of(exact[step]), error = frame.pixel_of(rounded[step]) - pixel;
        if (!(frame.reach_of(pixel) < 1)) continue;
        ++in_frame;
        moved += std::max(std::abs(error.x), std::abs(error.y)) > visible_pixels;
    }
    return moved >= min_samples && double(moved) > visible_share * double(in_frame);
}

} // namespace

bool single_precision_shows(const SamplePlan& plan) {
    constexpr TraceLimits short_orbit{.steps = 800, .work = 4'000, .warm_up = 20};
    constexpr u32 first_look = 3;
    if (rounding_makes_stripes(plan)) return true;
    Comparison comparison(PictureFrame(plan), trace_orbits(plan, Precision::float64, pair_count, short_orbit));
    for (u32 pair = 0; pair < pair_count && (pair != first_look || comparison.have_parted()); ++pair)
        comparison.add(pair, trace_orbits(plan, Precision::float32, pair, short_orbit),
                       trace_orbits(plan, Precision::float64, pair, short_orbit));
    return comparison.differ() || rounding_traps(plan, comparison);
}

} // namespace kiln
