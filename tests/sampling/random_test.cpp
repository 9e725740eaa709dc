// The distributions that orbits draw from. Limits are five standard errors, or a chance of about one in a million.

#include "sampling/choice_table.hpp"
#include "sampling/kernel/walker.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace kiln::test {
namespace {

constexpr int draws = 1 << 18;

Stream<u32> orbit_stream(u64 orbit) { return Orbits{scramble(7)}.stream_of(orbit); }

double normal_below(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

double time_sample(const std::vector<double>& values, int power) {
    double sum = 0;
    for (const double value : values) sum += std::pow(value, power);
    return sum / double(values.size());
}

/// Kolmogorov and Smirnov's statistic, which exceeds 2.7 once in a million trials.
void expect_standard_normal(std::vector<double> values) {
    std::ranges::sort(values);
    const auto count = double(values.size());
    double distance = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double expected = normal_below(values[i]);
        distance = std::max({distance, expected - double(i) / count, double(i + 1) / count - expected});
    }
    EXPECT_LT(distance * std::sqrt(count), 2.7);
}

/// Pairs of standard normals must fill a grid of equally likely cells evenly, which also finds non-linear ties.
template <class Draw> void expect_independent(Draw draw_pair) {
    constexpr int side = 16, cells = side * side, pairs = 1 << 16;
    const auto band = [](double normal) { return std::min(int(normal_below(normal) * side), side - 1); };
    std::vector<double> counts(cells);
    double product = 0;
    for (int i = 0; i < pairs; ++i) {
        const auto [first, second] = draw_pair(i);
        ++counts[band(first) * side + band(second)];
        product += first * second;
    }
    constexpr double expected = double(pairs) / cells;
    double chi_squared = 0;
    for (const double count : counts) chi_squared += (count - expected) * (count - expected) / expected;
    EXPECT_NEAR(chi_squared, cells - 1, 5 * std::sqrt(2.0 * (cells - 1)));
    EXPECT_NEAR(product / pairs, 0, 5 / std::sqrt(pairs));
}

template <class Real> class BoxMuller : public testing::Test {
protected:
    static Random<Real> from(Stream<u32> stream) { return {stream, true}; }

    static std::vector<double> normals(int count) {
        Random<Real> random = from(orbit_stream(0));
        std::vector<double> values;
        for (int i = 0; i < count; i += 2) {
            const auto [x, y] = random.normals();
            values.insert(values.end(), {x, y});
        }
        return values;
    }
};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(BoxMuller, Precisions, );

TYPED_TEST(BoxMuller, HasANormalsMoments) {
    const std::vector<double> values = this->normals(draws);
    constexpr std::array<double, 13> exact{1, 0, 1, 0, 3, 0, 15, 0, 105, 0, 945, 0, 10395};
    for (int power = 1; power <= 6; ++power) {
        const double variance = exact[2 * power] - exact[power] * exact[power];
        EXPECT_NEAR(time_sample(values, power), exact[power], 5 * std::sqrt(variance / draws)) << power;
    }
}

TYPED_TEST(BoxMuller, HasANormalsTails) {
    const std::vector<double> values = this->normals(16 * draws);
    for (const double limit : {2.0, 3.0, 4.0})
        for (const double side : {-1.0, 1.0}) {
            const double expected = double(values.size()) * normal_below(-limit);
            const auto beyond = std::ranges::count_if(values, [&](double value) { return side * value > limit; });
            EXPECT_NEAR(double(beyond), expected, 5 * std::sqrt(expected)) << side * limit;
        }
}

TYPED_TEST(BoxMuller, PassesKolmogorovSmirnovAlongAStreamAndAcrossOrbits) {
    expect_standard_normal(this->normals(draws));
    std::vector<double> firsts(draws);
    for (int orbit = 0; orbit < draws; ++orbit) firsts[orbit] = this->from(orbit_stream(orbit)).normals().x;
    expect_standard_normal(firsts);
}

TYPED_TEST(BoxMuller, IsFiniteAtTheExtremeUniforms) {
    const TypeParam least = Lanes<TypeParam>::fraction(0), most = Lanes<TypeParam>::fraction(~0U);
    EXPECT_EQ(least, 0);
    EXPECT_LT(most, 1);
    for (const TypeParam angle : {least, TypeParam(0.3), most}) {
        const auto nearest = box_muller(least, angle), furthest = box_muller(most, angle);
        EXPECT_EQ(std::hypot(nearest.x, nearest.y), 0);
        EXPECT_NEAR(std::hypot(furthest.x, furthest.y), std::sqrt(-2 * std::log(0x1p-23)), 1e-5);
    }
}

TYPED_TEST(BoxMuller, DrawsFromOneStreamAreIndependent) {
    auto random = this->from(orbit_stream(1));
    expect_independent([&](int) { return random.normals(); });
    expect_independent([&](int) { return std::array{random.normals().x, random.normals().x}; });
}

TYPED_TEST(BoxMuller, NeighbouringOrbitsAreIndependent) {
    auto first = this->from(orbit_stream(2)), second = this->from(orbit_stream(3));
    expect_independent([&](int) { return std::array{first.normals().x, second.normals().x}; });
    expect_independent([&](int pair) {
        return std::array{this->from(orbit_stream(2 * pair)).normals().x,
                          this->from(orbit_stream(2 * pair + 1)).normals().x};
    });
}

TYPED_TEST(BoxMuller, ForksAreIndependentOfTheirStreamAndOfEachOther) {
    auto random = this->from(orbit_stream(4));
    const auto forked = [&](u32 salt) { return this->from(random.stream.fork(salt)).normals().x; };
    expect_independent([&](int) { return std::array{forked(0x2545f491U), random.normals().x}; });
    expect_independent([&](int) {
        random.uniform();
        return std::array{forked(0x2545f491U), forked(0x4f6cdd1dU)};
    });
}

TYPED_TEST(BoxMuller, BlursAndStartsSpreadAsWidelyAsFlam3s) {
    for (const bool use_box_muller : {false, true}) {
        Random<TypeParam> random{orbit_stream(5), use_box_muller};
        std::vector<double> bells(draws), starts(draws);
        std::ranges::generate(bells, [&] { return random.bell(); });
        std::ranges::generate(starts, [&] { return random.start(1).y; });
        for (const auto& values : {bells, starts}) {
            EXPECT_NEAR(time_sample(values, 1), 0, 5 * std::sqrt(1.0 / 3 / draws));
            EXPECT_NEAR(time_sample(values, 2), 1.0 / 3, 5 * std::sqrt(2.0 / 9 / draws));
            EXPECT_EQ(std::ranges::max(values) > 2, use_box_muller) << "only a true normal has tails";
        }
    }
}

constexpr u32 choices = 1U << choice_bits;

/// flam3 walks along the weights in equal strides, and gives each draw the xform that it has reached.
std::vector<u32> flam3_shares(const std::vector<double>& weights) {
    const double stride = std::accumulate(weights.begin(), weights.end(), 0.0) / choices;
    std::vector<u32> shares(weights.size());
    std::size_t xform = 0;
    double reached = weights[0];
    for (u32 draw = 0; draw < choices; ++draw) {
        while (draw * stride >= reached) reached += weights.at(++xform);
        ++shares[xform];
    }
    return shares;
}

/// The bits below the top 14 must not matter.
void expect_shares(const ChoiceTable& table, u32 row, const std::vector<u32>& expected) {
    for (const u32 low_bits : {0U, alias_mask}) {
        std::vector<u32> shares(expected.size());
        for (u32 draw = 0; draw < choices; ++draw)
            ++shares.at(
                choose_xform(table.entries.data(), table.column_bits, row, draw << (32 - choice_bits) | low_bits));
        EXPECT_EQ(shares, expected) << "row " << row;
    }
}

/// Spread over six orders of magnitude. A quarter are 0, but never the one at `kept`.
std::vector<double> random_weights(std::mt19937& random, std::size_t count, std::size_t kept) {
    std::vector<double> weights(count);
    for (std::size_t i = 0; i < count; ++i)
        if (i == kept || random() % 4 != 0)
            weights[i] = std::pow(10, std::uniform_real_distribution(-4.0, 2.0)(random));
    return weights;
}

std::vector<Xform> xforms_weighing(const std::vector<double>& weights) {
    std::vector<Xform> xforms(weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) xforms[i].weight = weights[i];
    return xforms;
}

TEST(ChoiceTable, GivesFlam3sShares) {
    std::mt19937 random(1);
    std::vector<std::vector<double>> cases{{1}, {1, 1}, {0, 1, 0}, {1, 1, 1}, {1, 1, 1, 1}, {1e-9, 1}, {1, 1e-9}};
    for (std::size_t count = 1; count < 1000; count += 1 + count / 16)
        cases.push_back(random_weights(random, count, random() % count));
    for (const auto& weights : cases) {
        const ChoiceTable table = make_choice_table(xforms_weighing(weights));
        EXPECT_FALSE(table.has_xaos);
        expect_shares(table, 0, flam3_shares(weights));
    }
}

TEST(ChoiceTable, ScalesEachRowByItsXaos) {
    std::mt19937 random(2);
    for (std::size_t count = 2; count < 20; ++count) {
        const std::size_t kept = random() % count;
        const std::vector<double> weights = random_weights(random, count, kept);
        std::vector<Xform> xforms = xforms_weighing(weights);
        xforms[0].xaos = random_weights(random, count, kept);
        for (Xform& xform : std::span(xforms).subspan(1))
            xform.xaos = random_weights(random, random() % (count + 2), kept);

        const ChoiceTable table = make_choice_table(xforms);
        ASSERT_TRUE(table.has_xaos);
        expect_shares(table, 0, flam3_shares(weights));
        for (u32 previous = 0; previous < count; ++previous) {
            std::vector<double> row = xforms[previous].xaos;
            row.resize(count, 1);
            std::ranges::transform(row, weights, row.begin(), std::multiplies{});
            expect_shares(table, previous + 1, flam3_shares(row));
        }
    }
}

TEST(ChoiceTable, AnXaosRowOfZerosLeadsToTheFirstXform) {
    std::vector<Xform> xforms = xforms_weighing({1, 2, 3});
    xforms[1].xaos = {0, 0, 0};
    expect_shares(make_choice_table(xforms), 2, {choices, 0, 0});
}

} // namespace
} // namespace kiln::test
