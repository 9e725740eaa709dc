// Each of a few orbits is run in both precisions with the same random numbers. Most flames contract, so that the two
// runs stay together, and that settles it. A chaotic flame parts them however small the rounding, and its picture is
// right all the same. So parting counts only if independent orbits agree on where single precision has too many
// samples and where too few.

#include "engine/precision_trial.hpp"

#include "engine/trace.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr u32 pair_count = 12;
/// Long enough for an orbit of the usual length, since one may take thousands of steps to be trapped by rounding.
constexpr TraceLimits pair_limits{.steps = 10'500, .work = 30'000};

/// The differences between the two precisions' histograms, for each pair of orbits.
class Differences {
public:
    void add(u32 bin, u32 pair, bool in_single) { entries_.push_back((u64(bin) * pair_count + pair) * 2 + in_single); }

    /// Whether the pairs agree beyond chance, on a visible share of the samples that were looked at.
    bool are_systematic(double samples) {
        // The share is a triangular discrimination. Losing a fifth of the light, or moving a fiftieth, gives this.
        constexpr double visible_share = 0.01;
        // In standard deviations. Five pairs that differ alike are just enough.
        constexpr double significant = 3;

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
        const double share = 2 * sum / samples * pair_count / (pair_count - 1);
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
            const Vec2<double> single = pixel_of(singles.points[step]), exact = pixel_of(doubles.points[step]);
            const bool together = std::abs(single.x - exact.x) < 0.5 && std::abs(single.y - exact.y) < 0.5;
            for (const bool in_single : {true, false}) {
                const Vec2<double> pixel = in_single ? single : exact;
                if (!(frame_.reach_of(pixel) < 1)) continue;
                ++samples_;
                if (together) continue;
                ++parted_;
                if (step % thinning == 0) patches_.add(bin_of((1 / patch_) * pixel), pair, in_single);
                // Stripes show in how often samples meet, so the pixels are thinned and not their samples.
                if (const u32 bin = bin_of(pixel); bin % thinning == 0) pixels_.add(bin, pair, in_single);
            }
        }
    }

    bool have_parted() const { return double(parted_) > 0.005 * double(samples_); }

    bool differ() {
        const double samples = double(samples_) / thinning;
        return have_parted() && (patches_.are_systematic(samples) || pixels_.are_systematic(samples));
    }

private:
    static constexpr int patches_across = 24, thinning = 16;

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

} // namespace

bool single_precision_shows(const SamplePlan& plan) {
    constexpr u32 first_look = 4;
    std::optional<Comparison> comparison;
    for (u32 pair = 0; pair < pair_count; ++pair) {
        const Trace doubles = trace_orbits(plan, Precision::float64, pair, pair_limits);
        if (!comparison) comparison.emplace(PictureFrame(plan), doubles);
        comparison->add(pair, trace_orbits(plan, Precision::float32, pair, pair_limits), doubles);
        if (pair + 1 == first_look && !comparison->have_parted()) return false;
    }
    return comparison->differ();
}

} // namespace kiln
