#pragma once
// Throughput and loss over time, and for each mode.

#include "apps/viewer/rendering/modes.hpp"

#include <deque>
#include <optional>

namespace kiln::viewer {

/// Work done over some stretch of the device's clock.
struct Throughput {
    u64 iterations = 0, deposits = 0, lost = 0;
    double seconds = 0;

    static Throughput of(const Statistics& statistics);
    Throughput operator-(const Throughput& earlier) const;

    double iteration_rate() const { return seconds > 0 ? double(iterations) / seconds : 0; }
    double deposit_rate() const { return seconds > 0 ? double(deposits) / seconds : 0; }
    double lost_fraction() const { return deposits ? double(lost) / double(deposits) : 0; }
};

struct PlotPoint {
    Mode mode;
    Throughput throughput;
};

struct ModeRecord {
    Statistics total;      ///< Of the whole render.
    Throughput throughput; ///< Since the kernel last changed, which is what its speed is taken from.
    bool stale = false;    ///< The flame, view or load has changed since.
};

class ModeStatistics {
public:
    static constexpr std::size_t plot_length = 120;
    static constexpr double seconds_per_point = 0.05;

    /// A render starts from nothing. `same_samples` if only the modes differ from the last one.
    void restart(bool same_samples);

    /// Takes the running totals of the chosen mode, and of its rival if there is one.
    void record(Mode mode, const Statistics& totals, bool finished);
    void record_rival(Mode mode, const Statistics& totals);

    const std::deque<PlotPoint>& plot() const { return plot_; }
    const std::optional<ModeRecord>& of(Mode mode) const { return table_.at(std::size_t(mode)); }

private:
    struct Lane {
        Statistics latest;
        Throughput before_kernel;
    };
    void keep(Lane& lane, Mode mode, const Statistics& totals);

    std::deque<PlotPoint> plot_;
    std::array<std::optional<ModeRecord>, mode_choices.size()> table_;
    Lane chosen_, rival_;
    Throughput plotted_;
};

} // namespace kiln::viewer
