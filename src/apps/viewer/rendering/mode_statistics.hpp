#pragma once
// Throughput and loss over time, and for each mode.

#include "apps/viewer/rendering/modes.hpp"

#include <deque>
#include <optional>

namespace kiln::viewer {

/// The work done over some stretch of the device's clock.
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
    Statistics total;      ///< The figures of the whole render.
    Throughput throughput; ///< The work since the kernel last changed, from which the mode's speed is taken.
    bool stale = false;    ///< Whether the flame, the view or the load has changed since.
};

/// Keeps the latest figures of each mode, and a plot of the chosen modes over time.
class ModeStatistics {
public:
    static constexpr std::size_t plot_length = 120;
    static constexpr double seconds_per_point = 0.05;

    /// Notes that a new render has started. With `same_samples`, the other modes' records stay current.
    void restart(bool same_samples);

    /// Takes the chosen mode's running totals.
    void record(Mode mode, const Statistics& totals, bool finished);
    void record_rival(Mode mode, const Statistics& totals) { update_table(rival_, mode, totals); }

    const std::deque<PlotPoint>& plot() const { return plot_; }
    const std::optional<ModeRecord>& of(Mode mode) const { return table_.at(std::size_t(mode)); }

private:
    struct Side {
        Statistics latest;
        Throughput before_kernel; ///< The work done before the kernel last changed.
    };
    void update_table(Side& side, Mode mode, const Statistics& totals);

    std::deque<PlotPoint> plot_;
    std::array<std::optional<ModeRecord>, mode_choices.size()> table_;
    Side chosen_, rival_;
    Throughput plotted_;
};

} // namespace kiln::viewer
