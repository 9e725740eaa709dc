#include "backends/device.hpp"
#include "flame/io/read.hpp"
#include "lab/experiments/experiments.hpp"
#include "render/examples.hpp"
#include "render/job.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

/// The gasket is a worst case for races: all its samples fall on a few per cent of the cells.
constexpr EmbeddedFile gasket{"gasket", R"(<flame name="Sierpinski gasket" size="512 512" scale="512" center="0.5 0.5">
<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0"/>
<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.5 0"/>
<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0.5"/>
<color index="0" rgb="255 255 255"/>
</flame>)"};

/// Measures what Kiln's racy mode loses on one flame at one size.
class FlameRace {
public:
    FlameRace(Context& context, HistogramBuilder& builder, const EmbeddedFile& file, int side)
        : context_(context), builder_(builder),
          flame_(FlameFile::parse(file.content, std::string(file.name)).flame(0)) {
        resize(flame_, {side, side});
        // The quality is high enough that the plan never runs out of orbits.
        flame_.sampling.quality = 1e11 / side / side;
        flame_.sampling.passes = 1;
        const Statistics exact = run(Mode::packed, 0, 0, context.hardware.is_gpu ? 1 << 27 : 1 << 20);
        check_sum("the packed accumulator", exact.held(), exact.deposits);
        const Histogram histogram = builder_.histogram();
        for (std::size_t i = channel::count; i < histogram.totals.size(); i += histogram.format.channels)
            if (const u64 count = histogram.totals[i]; count != 0)
                cell_fractions_.push_back(double(count) / exact.iterations);
    }

    const std::string& name() const { return flame_.info.name; }

    /// Returns the measured loss and the predicted loss in per cent, and then the number of walkers in flight.
    std::vector<Figure> race(u32 walkers, u32 rounds) {
        const u64 iterations = u64(walkers) * (context_.hardware.is_gpu ? 256 : (1 << 17) / (1 + rounds));
        Statistics racy;
        const Figure lost = context_.repeat([&] {
            racy = run(Mode::racy, walkers, rounds, iterations);
            return 100 * double(racy.lost) / double(racy.deposits);
        });
        const u64 rivals = (context_.hardware.is_gpu ? racy.walkers : walkers) - 1;
        double predicted = 0, in_frame = 0;
        for (const double fraction : cell_fractions_) {
            predicted += fraction * predicted_loss(double(rivals) * fraction);
            in_frame += fraction;
        }
        return {lost, {100 * predicted / in_frame}, {double(rivals + 1)}};
    }

private:
    Statistics run(Mode mode, u64 walkers, u32 rounds, u64 iterations) {
        const Grid grid{flame_.camera.width, flame_.camera.height};
        builder_.start(
            std::make_shared<SamplePlan>(flame_, Look::flam3, grid, SampleOptions{.box_muller_rounds = rounds}),
            {mode, walkers, Specialise::always});
        builder_.advance(iterations);
        return builder_.flush();
    }

    Context& context_;
    HistogramBuilder& builder_;
    Flame flame_;
    std::vector<double> cell_fractions_; ///< The fraction of the iterations that fell in each cell that was hit.
};

} // namespace

double race_flames(Context& context, const std::vector<u32>& thread_counts) {
    const auto builder = context.device.make_histogram_builder();
    std::vector<EmbeddedFile> examples{gasket};
    for (const EmbeddedFile& file : example_flames())
        if (examples.size() < 3) examples.push_back(file);
    constexpr int usual_side = 512;
    double max_lost = 0;

    Table& by_threads =
        context.table({"flame-threads", fmt::format("Samples that flames lose on {0}×{0} cells", usual_side), "threads",
                       chart_by_threads(context.hardware)});
    Table& by_size = context.table(
        {"flame-size", "Samples that flames lose with every thread, by grid size", "cells a side", Chart::log_x_lines});
    Table& by_rounds = context.table({"flame-rounds", "Samples that flames lose with every thread, by added arithmetic",
                                      "Box-Muller rounds", Chart::lines});
    const auto record = [&](Table& table, std::size_t row, double x, const std::vector<Figure>& figures) {
        if (row == table.rows.size()) table.add(x, {});
        table.rows[row].figures.insert(table.rows[row].figures.end(), figures.begin(), figures.begin() + 2);
        max_lost = std::max(max_lost, figures[0].value);
    };
    double flames_done = 0;
    for (const EmbeddedFile& file : examples) {
        FlameRace usual(context, *builder, file, usual_side);
        for (Table* table : {&by_threads, &by_size, &by_rounds})
            table->columns.insert(table->columns.end(),
                                  {{usual.name(), "% lost"}, {usual.name() + ", model", "% lost", true}});
        std::size_t row = 0;
        for (const u32 threads : thread_counts) {
            const auto figures = usual.race(threads, 0);
            record(by_threads, row++, figures[2].value, figures);
        }
        row = 0;
        for (const u32 rounds : {0U, 8U, 29U, 64U})
            record(by_rounds, row++, rounds, usual.race(thread_counts.back(), rounds));
        row = 0;
        for (const int side : {usual_side / 4, usual_side, usual_side * 2})
            record(by_size, row++, side, FlameRace(context, *builder, file, side).race(thread_counts.back(), 0));
        context.report_progress(0.4 + 0.6 * ++flames_done / double(examples.size()));
    }
    context.result.notes.emplace_back(
        "The flames run in Kiln's racy mode. Their model takes w as 1, the most that it can be.");
    return max_lost;
}

} // namespace kiln::lab
