// step() of sampling/kernel/walker.hpp for a whole WalkerBatch: every walker chooses, those that chose alike move
// together, the bad ones try again, and then all are plotted.

#include "backends/cpu/simd/shuffles.hpp"
#include "backends/cpu/simd/variations.hpp"
#include "sampling/plan.hpp"
#include "sampling/scalar_variations.hpp"
#include "variations/kernel/functions.hpp"

namespace kiln::cpu::KILN_SIMD_SET {
namespace {

/// The batches that go through a variation in one call: enough to hide latencies, few enough to stay in the cache.
constexpr u32 block_batches = 128 / lanes, block_walkers = block_batches * lanes;

/// Up to this many xforms, a pass of vectors for each beats one scalar pass, whose every store waits for the last.
constexpr u32 max_xforms_to_sift = lanes > 4 ? lanes : 0;

KILN_HD u32 at_most(u32 value, u32 limit) { return value < limit ? value : limit; }
/// A bit for each lane of a batch that starts `left` walkers from the end.
KILN_HD u32 occupied_lanes(u32 left) { return (1U << at_most(left, lanes)) - 1; }

KILN_HD Point<Real> choose(Mask condition, const Point<Real>& yes, const Point<Real>& no) {
    using variations::choose;
    return {choose(condition, yes.position, no.position), select(condition, yes.z, no.z),
            select(condition, yes.colour, no.colour), select(condition, yes.hidden, no.hidden)};
}

// The two ways to name a batch of walkers.
struct InOrder {
    u32 first;
    KILN_HD std::size_t operator[](u32 lane) const { return std::size_t(first) + lane; }
    KILN_HD Bits load(const u32* values) const { return Bits::load_aligned(values + first); }
    KILN_HD void store(u32* values, Bits bits) const { bits.store_aligned(values + first); }
};
struct Listed {
    const u16* indices;
    KILN_HD std::size_t operator[](u32 lane) const { return indices[lane]; }
    KILN_HD Bits load(const u32* values) const { return gather(values, widen(indices)); }
    KILN_HD void store(u32* values, Bits bits) const {
        const auto [each] = __builtin_bit_cast(LaneArray, bits);
#pragma GCC unroll 16
        for (u32 lane = 0; lane < lanes; ++lane) values[indices[lane]] = each[lane];
    }
};

KILN_HD Point<Real> load_points(const Quad* quads, auto batch) {
    const auto [x, y, z, colour] = load_quads([&](u32 lane) KILN_INLINED { return quads + batch[lane]; });
    return {{x, y}, z, colour};
}
KILN_HD void store_points(Quad* quads, auto batch, const Point<Real>& point) {
    store_quads([&](u32 lane) KILN_INLINED { return quads + batch[lane]; },
                {point.position.x, point.position.y, point.z, point.colour});
}

/// Fills the last batch of a list with copies of its last walker, which all come to the same result.
KILN_HD void pad(u16* end) {
    const u16 last = end[-1];
#pragma GCC unroll 16
    for (u32 lane = 0; lane < lanes; ++lane) end[lane] = last;
}

class Stepper {
public:
    Stepper(const LaneTables& tables, BatchState& walkers)
        : settings_(convert_settings<Real>(*tables.settings, [](double value) { return Real(value); })),
          scalars_(*tables.settings), tables_(tables.evaluator), exact_values_(tables.exact_values),
          memory_size_(tables.memory_size), hides_(tables.hides), walkers_(walkers) {}

    void start() {
        for (InOrder batch{0}; batch.first < walkers_.count; batch.first += lanes) {
            Random<Real> random = random_of(batch);
            store(batch, starting_point(random, settings_.start_range));
            batch.store(walkers_.states, random.stream.state);
            // The row after this xform is row 0.
            batch.store(walkers_.xforms, Bits(~0U));
            batch.store(walkers_.rows, Bits(0U));
        }
    }

    void step(SampleRun& samples, bool with_noise) {
        choose_all();
        sort_all();
        move_listed();
        for (int attempt = 1; bad_count_ != 0; ++attempt) {
            restart_bad();
            if (attempt < attempts_per_step) choose_again();
            bad_count_ = 0;
            move_listed();
        }
        samples.count = 0;
        if (tables_.has_final || tables_.has_depth_camera || settings_.has_extras || hides_)
            plot_in_full(samples, with_noise);
        else
            plot_plainly(samples, with_noise);
    }

private:
    KILN_HD Point<Real> point_of(auto batch) const { return load_points(walkers_.points, batch); }
    KILN_HD void store(auto batch, const Point<Real>& point) const { store_points(walkers_.points, batch, point); }
    KILN_HD Point<Real> whole_point_of(auto batch) const {
        Point<Real> point = point_of(batch);
        if (hides_) point.hidden = from_bits(batch.load(walkers_.hidden));
        return point;
    }
    /// Fetches what only some flames keep between steps.
    KILN_HD void recall(auto batch, XformLanes& into) const {
        into.state.hidden = from_bits(batch.load(walkers_.hidden));
        for (u32 word = 0; word < memory_size_; ++word)
            into.memory[word] = from_bits(batch.load(walkers_.memories[word]));
    }
    KILN_HD void remember(auto batch, const XformLanes& from, Mask where) const {
        for (u32 word = 0; word < memory_size_; ++word) {
            u32* const kept = walkers_.memories[word];
            batch.store(kept, select(where, bits_of(from.memory[word]), batch.load(kept)));
        }
    }
    KILN_HD Random<Real> random_of(auto batch) const {
        return {{batch.load(walkers_.states), batch.load(walkers_.increments)}, settings_.box_muller};
    }
    KILN_HD u16* list_of(u32 xform) const { return walkers_.lists + std::size_t(xform) * batch_stride; }

    /// choose_xform() over lanes.
    void choose_all() {
        BatchState& walkers = walkers_;
        const u32 *const choices = tables_.choices, count = walkers.count, column_bits = tables_.column_bits;
        const bool has_xaos = tables_.has_xaos;
        const u32 size = (has_xaos ? tables_.xform_count + 1 : 1) << column_bits;
        for (InOrder batch{0}; batch.first < count; batch.first += lanes) {
            Stream<Bits> stream{batch.load(walkers.states), batch.load(walkers.increments)};
            const Bits draw = stream.next();
            batch.store(walkers.draws, draw);
            batch.store(walkers.states, stream.state);
            const Real place = to_real(draw >> (32 - choice_bits));
            if (column_bits == 0) {
                Bits xform(max_compared_xforms - 1);
                for (u32 earlier = max_compared_xforms - 1; earlier-- > 0;)
                    xform = select(place < Real(choices[earlier]), Bits(earlier), xform);
                batch.store(walkers.xforms, xform);
                continue;
            }
            const Bits column = choice_column(draw, column_bits);
            Bits index = column;
            if (has_xaos) {
                const Bits row = batch.load(walkers.xforms) + Bits(1U);
                batch.store(walkers.rows, row);
                index += row << int(column_bits);
            }
            const Bits entry = look_up(choices, size, index);
            const Mask own = place < to_real(entry >> (32 - choice_bits));
            batch.store(walkers.xforms, select(own, column, entry & Bits(alias_mask)));
        }
    }

    void sort_all() {
        u16** const ends = walkers_.list_ends;
        const u32 *const xforms = walkers_.xforms, count = walkers_.count;
        if (tables_.xform_count > max_xforms_to_sift) {
#pragma GCC unroll 4
            for (u32 walker = 0; walker < count; ++walker) *ends[xforms[walker]]++ = u16(walker);
            return;
        }
        for (u32 xform = 0; xform < tables_.xform_count; ++xform) {
            u16* end = ends[xform];
            for (InOrder batch{0}; batch.first < count; batch.first += lanes) {
                const u32 chosen = lanes_in(to_real(batch.load(xforms)) == Real(xform));
                store_lane_numbers(end, batch.first, chosen);
                end += __builtin_popcount(chosen);
            }
            while (end != ends[xform] && end[-1] >= count) --end;
            ends[xform] = end;
        }
    }

    void choose_again() {
        for (u32 i = 0; i < bad_count_; ++i) {
            const u16 walker = bad_[i];
            Stream<u32> stream{walkers_.states[walker], walkers_.increments[walker]};
            const u32 draw = walkers_.draws[walker] = stream.next();
            walkers_.states[walker] = stream.state;
            walkers_.xforms[walker] = choose_xform(tables_.choices, tables_.column_bits, walkers_.rows[walker], draw);
            *walkers_.list_ends[walkers_.xforms[walker]]++ = walker;
        }
    }

    void restart_bad() {
        pad(bad_ + bad_count_);
        for (Listed batch{bad_}; batch.indices < bad_ + bad_count_; batch.indices += lanes) {
            Random<Real> random = random_of(batch);
            store(batch, {random.start(settings_.start_range), Real(0), point_of(batch).colour});
            batch.store(walkers_.states, random.stream.state);
        }
    }

    /// Moves the walkers of every list, empties the lists, and notes who went bad.
    void move_listed() {
        for (u32 xform = 0; xform < tables_.xform_count; ++xform) {
            u16 *const list = list_of(xform), *const end = walkers_.list_ends[xform];
            if (end == list) continue;
            walkers_.list_ends[xform] = list;
            pad(end);
            for (const u16* first = list; first < end; first += block_walkers)
                move(xform, first, at_most(u32(end - first), block_walkers));
        }
    }

    void move(u32 xform, const u16* indices, u32 count) {
        const u32 batches = divide_up(count, lanes);
        const auto batch = [indices](u32 number) KILN_INLINED { return Listed{indices + number * lanes}; };
        const bool draws = may_draw(xform);
        if (draws)
            for (u32 number = 0; number < batches; ++number) in_xform_[number].random = random_of(batch(number));
        const Real limit = settings_.bad_limit;
        pass_through(xform, batches, batch, [&](u32 number, const Point<Real>& point) KILN_INLINED {
            store(batch(number), point);
            if (const u32 good = lanes_in(is_good(point.position, limit)); good != occupied_lanes(lanes))
                for (u32 bad = ~good & occupied_lanes(count - number * lanes); bad != 0; bad &= bad - 1)
                    bad_[bad_count_++] = batch(number).indices[__builtin_ctz(bad)];
        });
        if ((memory_size_ != 0 || hides_) && tables_.layouts[xform].operation_count != 0) {
            for (u32 number = 0; number < batches; ++number) {
                remember(batch(number), in_xform_[number], Real(0) == Real(0));
                if (hides_) batch(number).store(walkers_.hidden, bits_of(in_xform_[number].state.hidden));
            }
        }
        if (draws)
            for (u32 number = 0; number < batches; ++number)
                batch(number).store(walkers_.states, in_xform_[number].random.stream.state);
    }

    bool may_draw(u32 xform) const {
        const XformLayout& layout = tables_.layouts[xform];
        bool draws = false;
        for (u32 i = 0; i < layout.operation_count; ++i) {
            const LaneVariation* variation = lane_variations[tables_.operations[layout.first_operation + i].type];
            draws |= variation == nullptr || variation->may_draw;
        }
        return draws;
    }

    /// Runs one of an xform's variations on the first batches of in_xform_.
    KILN_HD void run_operation(const Operation& operation, u32 xform, u32 batches) {
        const u32 offset = xform * tables_.record_size + operation.offset;
        const Real* const values = reinterpret_cast<const Real*>(tables_.values) + offset;
        const LaneVariation* const variation = lane_variations[operation.type];
        if (variation != nullptr && operation.placement.is_plain())
            variation->apply(values, operation.placement.form, operation.memory_offset, in_xform_, in_xform_ + batches);
        else
            run_batch_by_batch(operation, offset, batches);
    }

    [[gnu::noinline]] void run_batch_by_batch(const Operation& operation, u32 offset, u32 batches) {
        const Real* const values = reinterpret_cast<const Real*>(tables_.values) + offset;
        const LaneVariation* const variation = lane_variations[operation.type];
        const Stage form = operation.placement.form;
        for (XformLanes* batch = in_xform_; batch != in_xform_ + batches; ++batch) {
            run_placed(operation.placement, batch->state, [&](XformState<Real>& state) KILN_INLINED {
                if (variation != nullptr)
                    return variation->apply(values, form, operation.memory_offset, batch, batch + 1);
                const Storage<float> storage{reinterpret_cast<float*>(batch->memory + operation.memory_offset),
                                             tables_.variation_tables + operation.table_index};
                apply_in_double(operation.type, exact_values_ + offset, form,
                                {lanes, reinterpret_cast<float*>(&state), storage,
                                 reinterpret_cast<u32*>(&batch->random.stream), settings_.box_muller});
            });
        }
    }

    /// Calls give(number, where the xform takes batch(number)) for each batch, with the streams of in_xform_.
    KILN_HD void pass_through(u32 xform, u32 batches, const auto& batch, const auto& give) {
        const XformLayout layout = tables_.layouts[xform];
        const Record<Real> record{reinterpret_cast<const Real*>(tables_.values) + xform * tables_.record_size};
        if (layout.operation_count == 0) {
            for (u32 number = 0; number < batches; ++number) {
                Point<Real> point = point_of(batch(number));
                transform(point, record, layout, [](XformState<Real>&) {});
                give(number, point);
            }
            return;
        }
        // Each variation runs over all batches between two calls of transform(). The compiler keeps what comes before
        // the variations from the first call, and what comes after them from the second.
        for (u32 number = 0; number < batches; ++number) {
            Point<Real> point = point_of(batch(number));
            colours_[number] = point.colour;
            transform(point, record, layout, [&](XformState<Real>& state) KILN_INLINED {
                XformState<Real>& kept = in_xform_[number].state;
                kept.input = state.input;
                kept.input_z = state.input_z;
                kept.sum = state.sum;
                kept.sum_z = state.sum_z;
                kept.colour = state.colour;
            });
        }
        if (memory_size_ != 0 || hides_)
            for (u32 number = 0; number < batches; ++number) recall(batch(number), in_xform_[number]);
        for (u32 i = 0; i < layout.operation_count; ++i)
            run_operation(tables_.operations[layout.first_operation + i], xform, batches);
        for (u32 number = 0; number < batches; ++number) {
            Point<Real> point{{Real(0), Real(0)}, Real(0), colours_[number]};
            transform(point, record, layout,
                      [&](XformState<Real>& state) KILN_INLINED { state = in_xform_[number].state; });
            give(number, point);
        }
    }

    void plot_plainly(SampleRun& samples, bool with_noise) {
        u32 count = 0;
        for (InOrder batch{0}; batch.first < walkers_.count; batch.first += lanes) {
            const Point<Real> point = point_of(batch);
            count = emit(samples, count, with_noise, batch, ~0U, settings_.camera(point.position),
                         colour_position(settings_, point.colour, random_of(batch)), Bits(1U));
        }
        samples.count = count;
    }

    void plot_in_full(SampleRun& samples, bool with_noise) {
        for (u32 first = 0; first < walkers_.count; first += block_walkers) {
            const u32 batches = divide_up(at_most(walkers_.count - first, block_walkers), lanes);
            const auto batch = [first](u32 number) KILN_INLINED { return InOrder{first + number * lanes}; };
            if (!tables_.has_final) {
                for (u32 number = 0; number < batches; ++number)
                    plot(samples, with_noise, batch(number), ~0U, whole_point_of(batch(number)),
                         random_of(batch(number)));
                continue;
            }
            const bool always = scalars_.final_opacity >= 1;
            for (u32 number = 0; number < batches; ++number) {
                in_xform_[number].random = random_of(batch(number));
                if (!always) in_xform_[number].random.uniform();
            }
            pass_through(tables_.xform_count, batches, batch, [&](u32 number, Point<Real> seen) KILN_INLINED {
                Random<Real> random = in_xform_[number].random;
                Mask bad = !is_good(seen.position, settings_.bad_limit), applies = Real(0) == Real(0);
                const bool has_variations = tables_.layouts[tables_.xform_count].operation_count != 0;
                if (!has_variations) seen.hidden = whole_point_of(batch(number)).hidden;
                if (!always) {
                    Random<Real> untouched = random_of(batch(number));
                    applies = untouched.uniform() < settings_.final_opacity;
                    seen = choose(applies, seen, whole_point_of(batch(number)));
                    rewind(!applies, random, untouched);
                    bad = bad && applies;
                }
                if (has_variations) remember(batch(number), in_xform_[number], applies);
                if (any(bad)) [[unlikely]] {
                    const Random<Real> earlier = random;
                    seen = choose(bad, {random.start(settings_.start_range), seen.z, seen.colour, seen.hidden}, seen);
                    rewind(!bad, random, earlier);
                }
                plot(samples, with_noise, batch(number), settings_.restarts_bad_final ? ~0U : ~lanes_in(bad), seen,
                     random);
            });
        }
    }

    KILN_HD void plot(SampleRun& samples, bool with_noise, InOrder batch, u32 plotting, Point<Real> seen,
                      Random<Real> random) {
        if (tables_.has_depth_camera) seen.position = settings_.depth_camera(seen, random, settings_.blurs_by_depth);
        batch.store(walkers_.states, random.stream.state);
        if (hides_) plotting &= lanes_in(seen.hidden == Real(0));
        Vec2<Real> position = settings_.camera(seen.position);
        Real colour = colour_position(settings_, seen.colour, random);
        Bits weight_class(1U);
        if (settings_.has_extras) {
            if (scalars_.jitter != 0 || settings_.load_rounds != 0)
                position = jittered(position, random, settings_.jitter, settings_.load_rounds, settings_.zero);
            colour = select(colour <= settings_.wrap_colour_below, last_colour_, colour);
            if (settings_.has_weight_classes) {
                weight_class = look_up(tables_.weight_classes, tables_.xform_count, batch.load(walkers_.xforms));
                plotting &= lanes_in(to_real(weight_class) > Real(0));
            }
        }
        samples.count = emit(samples, samples.count, with_noise, batch, plotting, position, colour, weight_class);
    }

    /// Appends those of the lanes in `plotting` that are in the frame, and returns the new count.
    KILN_HD u32 emit(SampleRun& samples, u32 count, bool with_noise, InOrder batch, u32 plotting, Vec2<Real> position,
                     Real colour, Bits weight_class) const {
        const auto [x, y] = position;
        const u32 chosen = plotting & occupied_lanes(walkers_.count - batch.first) &
                           lanes_in(x >= Real(0) && y >= top_ && x < frame_.x && y < frame_.y);
        const Bits draw = batch.load(walkers_.draws);
        const Bits code = to_integer(max(min(colour, last_colour_), Real(0))) | (draw & dither_mask_) | colour_page_;
        compress((to_integer(y) - first_row_) * columns_ + to_integer(x), chosen)
            .store_unaligned(samples.cells + count);
        compress(join_codes(code, weight_class), chosen).store_unaligned(samples.codes + count);
        if (with_noise) compress(draw, chosen).store_unaligned(samples.noises + count);
        return count + u32(__builtin_popcount(chosen));
    }

    const StepSettings<Real> settings_;
    const Vec2<Real> frame_{Real(settings_.columns), Real(settings_.first_row + settings_.rows)};
    const Real top_ = Real(settings_.first_row), last_colour_ = Real(settings_.last_colour);
    const Bits first_row_ = Bits(settings_.first_row), colour_page_ = Bits(settings_.colour_page);
    const Bits columns_ = Bits(settings_.columns), dither_mask_ = Bits(settings_.dither_mask);
    XformLanes in_xform_[block_batches];
    Real colours_[block_batches];
    const StepSettings<double>& scalars_;
    const EvaluatorTables<float> tables_;
    const double* const exact_values_;
    const u32 memory_size_;
    const bool hides_;
    BatchState& walkers_;
    u32 bad_count_ = 0;
    u16 bad_[batch_stride];
};

void start(const LaneTables& tables, BatchState& walkers) { Stepper(tables, walkers).start(); }

u64 run(const LaneTables& tables, BatchState& walkers, u32 steps, ThreadAccumulator* accumulator) {
    Stepper stepper(tables, walkers);
    SampleRun samples;
    u64 deposits = 0;
    for (u32 taken = 0; taken < steps; ++taken) {
        stepper.step(samples, accumulator != nullptr && accumulator->needs_noise);
        if (accumulator == nullptr) continue;
        accumulator->add(samples);
        deposits += samples.count;
    }
    return deposits;
}

} // namespace

const Kernel kernel{lanes, start, run};

} // namespace kiln::cpu::KILN_SIMD_SET
