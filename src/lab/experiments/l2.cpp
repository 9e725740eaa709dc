#include "lab/experiments/experiments.hpp"

#include <algorithm>

namespace kiln::lab {
namespace {

constexpr const char* rate_unit = "G atomics/s";

struct Type {
    const char* name;
    Operation operation;
    u32 bytes;
};

std::vector<Type> types_for(const Hardware& hardware) {
    std::vector<Type> types{{"32-bit", Operation::add_u32, 4},
                            {"64-bit", Operation::add_u64, 8},
                            {"float", Operation::add_float, 4},
                            {"double", Operation::add_double, 8},
                            {"32-bit, result awaited", Operation::add_u32_awaited, 4}};
    if (hardware.has_vector_atomics()) types.push_back({"float4", Operation::add_float4, 16});
    return types;
}

void vary_addresses(Context& context, const Memory& memory) {
    constexpr std::array strides{4U, 32U, 128U, 1024U, 4096U};
    Table& table =
        context.table({"addresses", "32-bit adds at random, by stride", "distinct addresses", Chart::log_log_lines});
    for (const u32 stride : strides) table.columns.push_back({fmt::format("{} apart", bytes_text(stride)), rate_unit});
    for (u32 bins = 1; bins <= 1 << 16; bins *= bins < 256 ? 2 : 4) {
        std::vector<Figure> rates;
        rates.reserve(strides.size());
        for (const u32 stride : strides)
            rates.push_back(
                u64(bins) * stride > memory.bytes
                    ? Figure{}
                    : scatter_rate(context, memory, {.bins = bins, .spacing = stride}, context.full_launch()));
        table.add(bins, rates);
    }
}

/// If the rate stops growing before every multiprocessor is at work, then L2 sets the limit and they do not.
void vary_processors(Context& context, const Memory& memory) {
    const u32 bins = u32(context.hardware.l2_bytes / 8 / sizeof(u32)),
              threads = std::min(context.hardware.threads_per_processor, 1024U);
    Table& table =
        context.table({"blocks",
                       fmt::format("32-bit adds at random, by blocks of {} threads; there are {} multiprocessors",
                                   number_text(threads), context.hardware.processors),
                       "blocks",
                       Chart::lines,
                       {{"32-bit", rate_unit}}});
    for (const u32 twelfths : {1, 2, 3, 4, 6, 8, 10, 12}) {
        const u32 blocks = divide_up(context.hardware.processors * twelfths, 12U);
        table.add(blocks, {scatter_rate(context, memory, {.bins = bins}, {blocks, threads})});
    }
}

enum TypeColumn : std::size_t { one_lane, per_clock, whole_warp, plateau, parallelism };

const Table& vary_type(Context& context, const Memory& memory) {
    const std::size_t bytes = context.hardware.l2_bytes / 8;
    Table& table = context.table({"types",
                                  fmt::format("One address against {} of them, by type", bytes_text(double(bytes))),
                                  "type",
                                  Chart::none,
                                  {{"one address", rate_unit},
                                   {"the same", "per SM clock"},
                                   {"one address, whole warps", rate_unit},
                                   {"random", rate_unit},
                                   {"random / one address", ""},
                                   {"coalesced", rate_unit}}});
    for (const Type& type : types_for(context.hardware)) {
        const auto rate = [&](Pattern pattern, u32 bins, u32 lanes) {
            return scatter_rate(context, memory, {type.operation, pattern, bins, type.bytes, lanes},
                                context.full_launch());
        };
        const u32 bins = u32(bytes / type.bytes) / warp_lanes * warp_lanes;
        const Figure single = rate(Pattern::random, 1, 1), spread = rate(Pattern::random, bins, warp_lanes);
        table.rows.push_back(
            {type.name,
             {single, scaled(single, 1e9 / context.hardware.clock_hertz), rate(Pattern::random, 1, warp_lanes), spread,
              ratio(spread, single), rate(Pattern::coalesced, bins, warp_lanes)}});
    }
    return table;
}

const Table& vary_footprint(Context& context, const Memory& memory) {
    std::vector<Type> types = types_for(context.hardware);
    types.erase(types.begin() + 2, types.begin() + 5);
    Table& table = context.table(
        {"footprint",
         fmt::format("Adds at random as the bins outgrow {} of L2", bytes_text(double(context.hardware.l2_bytes))),
         "MiB of bins", Chart::log_x_lines});
    for (const Type& type : types) table.columns.push_back({type.name, rate_unit});
    for (const double fraction : {0.0625, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 1.0, 1.25, 1.5, 2.0, 4.0, 8.0}) {
        const double bytes = fraction * double(context.hardware.l2_bytes);
        if (bytes > double(memory.bytes)) break;
        std::vector<Figure> rates;
        rates.reserve(types.size());
        for (const Type& type : types)
            rates.push_back(scatter_rate(context, memory,
                                         {type.operation, Pattern::random, u32(bytes / type.bytes), type.bytes},
                                         context.full_launch()));
        table.add(bytes / 0x1p20, rates);
    }
    return table;
}

} // namespace

void run_l2(Context& context) {
    context.result.settings.push_back({"threads", double(context.hardware.threads())});
    const Memory memory = context.allocate(std::min(8 * context.hardware.l2_bytes, context.memory_limit()));
    vary_addresses(context, memory);
    vary_processors(context, memory);
    context.report_progress(0.45);
    const Table& types = vary_type(context, memory);
    context.report_progress(0.7);
    const Table& footprint = vary_footprint(context, memory);

    double last_fast = 0;
    for (const Row& row : footprint.rows)
        if (row.figures[0].value >= 0.9 * types.at(0, plateau)) last_fast = row.x;
    context.result.notes.emplace_back(
        "Rates per clock use the multiprocessors' clock. L2 has its own, which `sectors` reads.");
    context.result.finding = fmt::format(
        "One address takes {} G 32-bit adds/s ({} a clock) and scattered ones {} G/s, as if L2 did {} at once; nine "
        "tenths of that rate last to {} MiB of bins, and at {} MiB it is {} G/s.",
        number_text(types.at(0, one_lane)), number_text(types.at(0, per_clock)), number_text(types.at(0, plateau)),
        number_text(types.at(0, parallelism)), number_text(last_fast), footprint.rows.back().label,
        number_text(footprint.last(0)));
}

} // namespace kiln::lab
