#include "apps/viewer/model/figures.hpp"

namespace kiln::viewer {

Tally Tally::of(const Statistics& statistics) {
    return {statistics.iterations, statistics.deposits, statistics.lost(), statistics.iterate_seconds};
}

Tally Tally::operator-(const Tally& earlier) const {
    return {iterations - earlier.iterations, deposits - earlier.deposits, lost - earlier.lost,
            seconds - earlier.seconds};
}

void Figures::restart(bool same_samples) {
    chosen_ = rival_ = {};
    plotted_ = {};
    for (auto& record : table_)
        if (record && !same_samples) record->stale = true;
}

void Figures::keep(Lane& lane, Mode mode, const Statistics& totals) {
    if (totals.specialised != lane.latest.specialised) lane.before_kernel = Tally::of(lane.latest);
    lane.latest = totals;
    table_.at(std::size_t(mode)) = ModeRecord{totals, Tally::of(totals) - lane.before_kernel};
}

void Figures::record(Mode mode, const Statistics& totals, bool finished) {
    keep(chosen_, mode, totals);
    const Tally fresh = Tally::of(totals) - plotted_;
    // A short remainder is mostly fixed costs, and would plot as a dip.
    const bool is_whole_render = finished && plotted_.iterations == 0 && fresh.iterations > 0;
    if (fresh.seconds < seconds_per_point && !is_whole_render) return;
    plotted_ = Tally::of(totals);
    plot_.push_back({mode, fresh});
    if (plot_.size() > plot_length) plot_.pop_front();
}

void Figures::record_rival(Mode mode, const Statistics& totals) { keep(rival_, mode, totals); }

} // namespace kiln::viewer
