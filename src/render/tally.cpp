#include "render/tally.hpp"

#include "render/range_steps.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// The number, in the whole picture's grid, of the band's first cell.
u64 origin_of(const Grid& band) { return u64(band.above) * band.supersample * band.columns(); }

} // namespace

Tally::Tally(HistogramBuilder& builder, const Device& device, const Cluster& cluster, const Accumulation& accumulation)
    : builder_(builder), backend_(device.backend()), cluster_(cluster), accumulation_(accumulation) {
    if (cluster.size() == 1) return;
    const std::vector<u32> names = cluster.gather(checksum_of(device.name()));
    // A guess that the first range corrects.
    if (std::ranges::count(names, names.front()) < cluster.size())
        speeds_ = cluster.gather(backend_ == Backend::cuda ? 1e10 : 1e7);
}

void Tally::begin(PlanPart plan, int pass, std::shared_ptr<const Checkpoint> saved) {
    put_aside();
    plan_ = std::move(plan);
    pass_ = pass;
    saved_ = std::move(saved);
}

Tally::Outcome Tally::run(const SampleRange& range, const ProgressCallback& progress,
                          const std::function<bool()>& gives_up) {
    const auto plan = take_up(part_of(range, cluster_.rank(), cluster_.size(), speeds_, plan_.orbits.length));
    uncollected_ = true;
    const Stopwatch stopwatch;
    const bool finished = run_in_slices(builder_, first_slice(*plan.plan, accumulation_, backend_), progress, gives_up);
    // A GPU runs behind its calls, and flushing is the way to wait for it.
    if (backend_ == Backend::cuda) latest_ = builder_.flush();

    struct Part {
        bool finished;
        double seconds, samples;
    };
    Outcome all;
    for (std::size_t rank = 0;
         const Part& part : cluster_.gather(Part{finished, stopwatch.seconds(), double(plan.orbits.samples)})) {
        all = {all.finished && part.finished, std::max(all.seconds, part.seconds)};
        if (shares_by_speed() && part.samples > 0) speeds_[rank] = part.samples / part.seconds;
        ++rank;
    }
    return all;
}

PlanPart Tally::take_up(const SampleRange& range) {
    const PlanPart plan(plan_.plan, plan_.format.grid, range);
    if (std::exchange(started_, true)) {
        builder_.extend(plan);
    } else {
        builder_.start(plan, accumulation_);
        if (saved_ && cluster_.leads()) load();
    }
    return plan;
}

void Tally::load() {
    const Stopwatch stopwatch;
    const HistogramFormat& format = plan_.format;
    in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> totals) {
        saved_->read(pass_, origin_of(format.grid) + first, totals);
        builder_.add(first * format.channels, totals);
    });
    saved_.reset();
    load_seconds_ += stopwatch.seconds();
}

void Tally::collect() {
    if (!started_ && cluster_.leads()) take_up({0, 0});
    if (!std::exchange(uncollected_, false)) return;
    if (backend_ != Backend::cuda) latest_ = builder_.flush();
    if (cluster_.size() == 1) return;

    // Waiting for the slowest rank is no part of the reduce's time.
    cluster_.gather(0);
    const Stopwatch stopwatch;
    const HistogramFormat format = builder_.totals().format;
    in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> totals) {
        if (cluster_.leads())
            std::ranges::fill(totals, 0);
        else
            builder_.read(first * format.channels, totals);
        cluster_.add_up(totals);
        if (cluster_.leads()) builder_.add(first * format.channels, totals);
    });
    reduce_seconds_ += stopwatch.seconds();
    if (!cluster_.leads()) put_aside();
}

void Tally::save(CheckpointWriter& writer, const Strip& strip) const {
    const HistogramFormat format = builder_.totals().format;
    const Grid whole = format.grid.whole();
    // The first and the last strip also supply the gutter.
    const auto first_cell_of = [&](int row) {
        if (row == 0 || row == whole.height) return row == 0 ? 0 : u64(whole.cells());
        return u64(row * whole.supersample + whole.gutter) * whole.columns();
    };
    in_pieces(first_cell_of(strip.top), first_cell_of(strip.top + strip.rows), format.channels,
              [&](u64 first, std::span<u64> totals) {
                  builder_.read((first - origin_of(format.grid)) * format.channels, totals);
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
