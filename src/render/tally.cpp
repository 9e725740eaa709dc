#include "render/tally.hpp"

#include "render/slices.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// Cut between orbits, since a part that starts inside one has to run it from its beginning.
SeededRange part_of(const SeededRange& range, const Cluster& cluster, u64 orbit_length) {
    const SampleRange part = Share{u32(cluster.rank()), u32(cluster.size())}.of(range.size());
    const auto cut = [&](u64 at) {
        return at == range.size() ? range.end : std::max((range.first + at) / orbit_length * orbit_length, range.first);
    };
    return {range.seed, cut(part.first), cut(part.end)};
}

/// The number, in the whole picture's grid, of the band's first cell.
u64 origin_of(const Grid& band) { return u64(band.above) * band.supersample * band.columns(); }

} // namespace

void Tally::begin(Planner planner, int pass, std::shared_ptr<const Checkpoint> saved) {
    put_aside();
    planner_ = std::move(planner);
    pass_ = pass;
    saved_ = std::move(saved);
}

void Tally::run(const SeededRange& range, const ProgressCallback& progress, const std::stop_token& stop) {
    take_up(part_of(range, cluster_, orbit_length_));
    uncollected_ = true;
    Slices(backend_).run(renderer_, progress, stop);
    // A GPU runs behind its calls, and flushing is the way to wait for it.
    if (backend_ == Backend::cuda) latest_ = renderer_.flush();
}

void Tally::take_up(const SeededRange& range) {
    if (std::exchange(started_, true)) return renderer_.extend(planner_(range));
    const auto plan = planner_(range);
    renderer_.start(plan, accumulation_);
    if (!saved_ || !cluster_.leads()) return;

    const Stopwatch stopwatch;
    const HistogramFormat& format = plan->format;
    in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> totals) {
        saved_->read(pass_, origin_of(format.grid) + first, totals);
        renderer_.add(first * format.channels, totals);
    });
    saved_.reset();
    load_seconds_ += stopwatch.seconds();
}

void Tally::collect() {
    if (!started_ && cluster_.leads()) take_up({});
    if (!std::exchange(uncollected_, false)) return;
    if (backend_ != Backend::cuda) latest_ = renderer_.flush();
    if (cluster_.size() == 1) return;

    // Waiting for the slowest rank is no part of the reduce's time.
    cluster_.gather(0);
    const Stopwatch stopwatch;
    const HistogramFormat format = renderer_.totals().format;
    in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> totals) {
        if (cluster_.leads())
            std::ranges::fill(totals, 0);
        else
            renderer_.read(first * format.channels, totals);
        cluster_.add_up(totals);
        if (cluster_.leads()) renderer_.add(first * format.channels, totals);
    });
    reduce_seconds_ += stopwatch.seconds();
    if (!cluster_.leads()) put_aside();
}

void Tally::save(CheckpointWriter& writer, const Strip& strip) const {
    const HistogramFormat format = renderer_.totals().format;
    const Grid whole = format.grid.whole();
    // The first and the last strip also supply the gutter.
    const auto first_cell_of = [&](int row) {
        if (row == 0 || row == whole.height) return row == 0 ? 0 : u64(whole.cells());
        return u64(row * whole.supersample + whole.gutter) * whole.columns();
    };
    in_pieces(first_cell_of(strip.top), first_cell_of(strip.top + strip.rows), format.channels,
              [&](u64 first, std::span<u64> totals) {
                  renderer_.read((first - origin_of(format.grid)) * format.channels, totals);
                  writer.write(pass_, first, totals, format.channels);
              });
}

Statistics Tally::statistics() const {
    Statistics sum = earlier_;
    return latest_.iterations > 0 ? sum += latest_ : sum;
}

void Tally::put_aside() {
    earlier_ = statistics();
    latest_ = {};
    started_ = uncollected_ = false;
}

} // namespace kiln
