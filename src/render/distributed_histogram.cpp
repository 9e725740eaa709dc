#include "render/distributed_histogram.hpp"

#include "render/range_steps.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <numeric>

namespace kiln {
namespace {

/// The number, in the whole picture's grid, of a strip's first cell.
u64 origin_of(const Grid& strip) { return u64(strip.above) * strip.supersample * strip.columns(); }

} // namespace

DistributedHistogram::DistributedHistogram(ProgressiveRender& render, const RenderJob& job, const Ranks& ranks)
    : render_(render), job_(job), ranks_(ranks), earlier_{.mode = job.options.mode} {
    if (ranks.size() == 1) return;
    const std::vector<u32> names = ranks.gather(checksum_of(render.device().name()));
    if (std::ranges::count(names, names.front()) < ranks.size())
        speeds_ = ranks.gather(render.device().traits().typical_rate);
}

void DistributedHistogram::begin(const Strip& strip, int pass, std::shared_ptr<const Checkpoint> saved) {
    end_histogram();
    strip_ = strip;
    pass_ = pass;
    saved_ = std::move(saved);
    added_samples_ = saved_ ? saved_->manifest().passes[pass].count() : 0;
}

DistributedHistogram::Outcome DistributedHistogram::run(const SampleRange& range, const ProgressCallback& progress,
                                                        const std::function<bool()>& gives_up) {
    const SampleRange own = part_of(range, ranks_.rank(), ranks_.size(), speeds_, job_.plan->round_length());
    take_up(own);
    is_collected_ = false;
    const Stopwatch stopwatch;
    const bool finished = render_.run(progress, gives_up);
    if (render_.device().traits().runs_behind) render_.flush();

    struct RankOutcome {
        bool finished;
        double seconds, samples;
    };
    Outcome all;
    const auto outcomes = ranks_.gather(RankOutcome{finished, stopwatch.seconds(), double(own.end - own.first)});
    for (std::size_t rank = 0; rank < outcomes.size(); ++rank) {
        const RankOutcome& one = outcomes[rank];
        all = {all.finished && one.finished, std::max(all.seconds, one.seconds)};
        if (divides_by_speed() && one.samples > 0) speeds_[rank] = one.samples / one.seconds;
    }
    return all;
}

void DistributedHistogram::take_up(const SampleRange& range) {
    if (std::exchange(is_started_, true)) return render_.extend(range);
    render_.start(job_, strip_.grid, pass_, range, job_.accumulation());
    if (!saved_ || !ranks_.leads()) return;

    const Stopwatch stopwatch;
    const int channels = job_.plan->format.channels;
    in_pieces(0, strip_.grid.cells(), channels, [&](u64 first, std::span<u64> totals) {
        saved_->read(pass_, origin_of(strip_.grid) + first, totals);
        render_.builder().add(first * channels, totals);
    });
    saved_.reset();
    load_seconds_ += stopwatch.seconds();
}

void DistributedHistogram::collect() {
    if (!is_started_ && ranks_.leads()) take_up({0, 0});
    if (std::exchange(is_collected_, true)) return;
    if (!render_.device().traits().runs_behind) render_.flush();
    if (ranks_.size() == 1) return;

    // This also waits for the slowest rank, which is no part of the time to reduce.
    const std::vector<u64> made = ranks_.gather(render_.statistics().iterations);
    added_samples_ += std::reduce(made.begin() + 1, made.end());
    const Stopwatch stopwatch;
    const int channels = job_.plan->format.channels;
    in_pieces(0, strip_.grid.cells(), channels, [&](u64 first, std::span<u64> totals) {
        if (ranks_.leads())
            std::ranges::fill(totals, 0);
        else
            render_.builder().read(first * channels, totals);
        ranks_.add_up(totals);
        if (ranks_.leads()) render_.builder().add(first * channels, totals);
    });
    reduce_seconds_ += stopwatch.seconds();
    if (!ranks_.leads()) end_histogram();
}

void DistributedHistogram::save(CheckpointWriter& writer) const {
    const Grid& whole = job_.grid();
    const int channels = job_.plan->format.channels;
    // The first and the last strip also supply the gutter.
    const auto first_cell_of = [&](int row) {
        if (row == 0 || row == whole.height) return row == 0 ? 0 : u64(whole.cells());
        return u64(row * whole.supersample + whole.gutter) * whole.columns();
    };
    in_pieces(first_cell_of(strip_.top), first_cell_of(strip_.top + strip_.rows), channels,
              [&](u64 first, std::span<u64> totals) {
                  render_.builder().read((first - origin_of(strip_.grid)) * channels, totals);
                  writer.write(pass_, first, totals, channels);
              });
}

Statistics DistributedHistogram::statistics() const {
    Statistics sum = earlier_;
    return is_started_ && render_.statistics().iterations > 0 ? sum += render_.statistics() : sum;
}

void DistributedHistogram::end_histogram() {
    earlier_ = statistics();
    is_started_ = false;
    is_collected_ = true;
}

} // namespace kiln
