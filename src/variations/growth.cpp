#include "variations/growth.hpp"

#include "util/error.hpp"
#include "variations/formulas/common/scalar.hpp"

#include <algorithm>
#include <array>

namespace kiln {
namespace {

using variations::cis;
using variations::saturated;

/// The most steps of walkers or cells that growing one pattern may take.
constexpr double max_growth_steps = 1e9;

/// Marsaglia's multiply-with-carry generator, in the signed arithmetic in which JWildfire runs it.
class MarsagliaRandom {
public:
    explicit MarsagliaRandom(double seed) : u_(int(u32(saturated(seed)) << 16)), v_(u_ >> 16) {}

    double uniform() {
        v_ = int(36969 * (u32(v_) & 65535) + u32(v_ >> 16));
        u_ = int(18000 * (u32(u_) & 65535) + u32(u_ >> 16));
        return std::abs(double(int((u32(v_) << 16) + u32(u_)))) / 0x7fffffff;
    }

private:
    int u_, v_;
};

/// Lists the places of a picture that have a level of 0 or more. Every place draws a direction for its jitter.
std::vector<float> list_points(const std::vector<double>& levels, int columns, double seed, const auto& position_of) {
    MarsagliaRandom random(seed);
    std::vector<float> points;
    for (int place = 0; place < int(levels.size()); ++place) {
        const double angle = tau * random.uniform();
        if (levels[place] < 0) continue;
        const Vec2<double> position = position_of(place / columns, place % columns), jitter = cis(angle);
        points.insert(points.end(),
                      {float(position.x), float(position.y), float(jitter.x), float(jitter.y), float(levels[place])});
    }
    return points;
}

class Aggregate {
public:
    Aggregate(int size, double seed)
        : size_(size), middle_(size / 2), filled_(std::size_t(size) * size), random_(seed) {
        // With such a seed, JWildfire's generator gives nothing but 0, and no particle ever sticks.
        if (u16(saturated(seed)) == 0)
            throw make_error("the pattern cannot grow from a seed of 0, or a multiple of 65536");
        filled_[middle_ * size + middle_] = 1;
    }

    /// Lets one particle wander, and returns whether it stuck.
    bool release() {
        const Vec2<double> start = from_polar(radius_, tau * random_.uniform());
        // JWildfire truncates, which rounds a negative coordinate up.
        int row = middle_ + saturated(start.x + 0.5), column = middle_ + saturated(start.y + 0.5);
        while (true) {
            if (++steps_ > i64(max_growth_steps))
                throw make_error("the pattern takes too long to grow; lower max_iter or raise buffer_size");
            const int direction = std::min(int(4 * random_.uniform()), 3);
            row += std::array{1, 0, -1, 0}[direction];
            column += std::array{0, -1, 0, 1}[direction];
            if (std::min(row, column) < 1 || std::max(row, column) > size_ - 2) return false;
            const int squared = (row - middle_) * (row - middle_) + (column - middle_) * (column - middle_);
            u8* const cell = &filled_[row * size_ + column];
            if ((cell[-1] | cell[1] | cell[-size_] | cell[size_]) != 0) {
                *cell = 1;
                widen_to(std::sqrt(squared));
                return true;
            }
            if (squared > lost_at_ * lost_at_) return false;
        }
    }

    std::vector<double> levels() const {
        std::vector<double> levels;
        for (const u8 cell : filled_) levels.push_back(cell - 1);
        return levels;
    }

private:
    void widen_to(double distance) {
        if (distance <= radius_) return;
        radius_ = distance;
        lost_at_ = 2.1 * distance;
    }

    int size_, middle_;
    std::vector<u8> filled_;
    MarsagliaRandom random_;
    double radius_ = 3, lost_at_ = 9; ///< Particles start at the first distance, and are given up beyond the second.
    i64 steps_ = 0;
};

/// The hexagonal cells lie in one array, in rows of `size` and `size` - 1 by turns.
class Snowflake {
public:
    explicit Snowflake(const SnowflakeSettings& settings)
        : settings_(settings), size_(int(settings.size)), height_(2 * size_ - 1),
          cells_(height_ * (height_ - 1) + size_), moving_(cells_.size() + 2 * std::size_t(height_)),
          frozen_(moving_.size()) {
        MarsagliaRandom random(settings.seed);
        for (double& cell : cells_) cell = settings.background + settings.noise * (1 - 2 * random.uniform());
        cells_[cells_.size() / 2] = 1;
    }

    void step() {
        // These two arrays have a margin at each end, so that every cell has six neighbours.
        u8* const frozen = frozen_.data() + height_;
        double* const moving = moving_.data() + height_;
        const int count = int(cells_.size());
        for (int j = 0; j < count; ++j) frozen[j] = cells_[j] >= 1 ? 1 : 0;
        for (int j = 0; j < count; ++j) {
            const bool by_later = neighbours(frozen + j, 1) != 0,
                       is_touched = by_later || neighbours(frozen + j, -1) != 0;
            const double level = cells_[j];
            moving[j] = is_touched ? 0 : level;
            cells_[j] = is_touched || frozen[j] != 0 ? level : 0;
            if (level > 0 && is_touched && (frozen[j] == 0 || by_later)) cells_[j] += settings_.freeze_speed / 1000;
        }
        const double gain = 1 + settings_.diffusion_speed / 1000, kept = settings_.asymmetry / (2 * gain);
        for (int j = 0; j < count; ++j)
            cells_[j] +=
                kept * moving[j] + (gain - kept) / 6 * (neighbours(moving + j, 1) + neighbours(moving + j, -1));
    }

    std::vector<float> points() const {
        constexpr double stretch = 1.5 / 1.7321;
        const int columns = int(2 * size_ * stretch), count = int(cells_.size());
        std::vector<double> levels(std::size_t(height_) * columns, -1);
        const auto paint = [&](int row, int half_cells, double level) {
            const int column = int(std::round(half_cells * stretch));
            if (column < columns && level > settings_.threshold)
                levels[row * columns + column] = level - settings_.threshold;
        };
        for (int row = 0; row < height_; ++row) {
            for (int k = 0; k < size_; ++k) {
                const int cell = height_ * row + k, above = cell - size_ + 1, below = cell + size_;
                paint(row, 2 * k, cells_[cell]);
                if (above >= 0 && below < count) paint(row, 2 * k + 1, (cells_[above] + cells_[below]) / 2);
            }
        }
        return list_points(levels, columns, settings_.seed, [&](int row, int column) {
            return Vec2<double>{double(row) / height_ - 0.5, stretch * (double(column) / columns - 0.5)};
        });
    }

private:
    /// The sum of a cell's three neighbours after it, or with a `side` of -1 before it.
    template <class T> T neighbours(const T* cell, std::ptrdiff_t side) const {
        return T(cell[side * height_] + cell[side * size_] + cell[side * (size_ - 1)]);
    }

    SnowflakeSettings settings_;
    int size_, height_;
    std::vector<double> cells_, moving_;
    std::vector<u8> frozen_;
};

} // namespace

std::vector<float> grow_aggregate(double size, double particles, double seed) {
    Aggregate aggregate(int(size), seed);
    for (int stuck = 0; stuck < particles;) stuck += aggregate.release() ? 1 : 0;
    const int middle = int(size) / 2;
    return list_points(aggregate.levels(), int(size), seed, [&](int row, int column) {
        return Vec2<double>{(row - middle) / size, (column - middle) / size};
    });
}

std::vector<float> grow_snowflake(const SnowflakeSettings& settings) {
    if (4 * settings.size * settings.size * settings.steps > max_growth_steps)
        throw make_error("max_iter times the square of buffer_size is limited to {:.0f}", max_growth_steps / 4);
    Snowflake snowflake(settings);
    for (int step = 0; step < settings.steps; ++step) snowflake.step();
    return snowflake.points();
}

} // namespace kiln
