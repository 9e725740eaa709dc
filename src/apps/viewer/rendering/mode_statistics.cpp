#include "apps/viewer/rendering/mode_statistics.hpp"

namespace kiln::viewer {

Throughput Throughput::of(const Statistics& statistics) {
    return {statistics.iterations, statistics.deposits, statistics.lost, statistics.iterate_seconds};
}

Throughput Throughput::operator-(const Throughput& earlier) const {
    return {iterations - earlier.iterations, deposits - earlier.deposits, lost - earlier.lost,
            seconds - earlier.seconds};
}

void ModeStatistics::restart(bool same_samples) {
    chosen_ = rival_ = {};
    plotted_ = {};
    for (auto& record : table_)
        if (record && !same_samples) record->stale = true;
}

void ModeStatistics::update_table(Side& side, Mode mode, const Statistics& totals) {
    if (totals.specialised != side.latest.specialised) side.before_kernel = Throughput::of(side.latest);
    side.latest = totals;
    table_.at(std::size_t(mode)) = ModeRecord{totals, Throughput::of(totals) - side.before_kernel};
}

void ModeStatistics::record(Mode mode, const Statistics& totals, bool finished) {
    update_table(chosen_, mode, totals);
    const Throughput fresh = Throughput::of(totals) - plotted_;
    // A short remainder is mostly fixed costs, and would plot as a dip.
    const bool is_whole_render = finished && plotted_.iterations == 0 && fresh.iterations > 0;
    if (fresh.seconds < seconds_per_point && !is_whole_render) return;
    plotted_ = Throughput::of(totals);
    plot_.push_back({mode, fresh});
    if (plot_.size() > plot_length) plot_.pop_front();
}

} // namespace kiln::viewer
