#include "backends/cuda/kernel_source.hpp"

#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <set>

namespace kiln::cuda {
namespace {

/// The xforms that have one layout, and so can run as one branch on different numbers.
struct ShapeGroup {
    std::string shape;
    std::vector<u32> xforms;
};

/// The start of the call that runs an xform, up to its record.
std::string shape_of(const KernelStructure& tables, u32 xform) {
    const XformLayout& layout = tables.layouts[xform];
    std::vector<std::string> arguments{fmt::to_string(layout == layout.basic())};
    for (const Operation& operation :
         std::span(tables.operations).subspan(layout.first_operation, layout.operation_count)) {
        constexpr std::array stages{"pre", "regular", "post"};
        const auto [form, stage, leaves_z] = operation.placement;
        arguments.push_back(fmt::format("FixedOperation<{}, Stage::{}, Stage::{}, {}, {}, {}, {}>",
                                        variation_types()[operation.type].cpp_name, stages[int(form)],
                                        stages[int(stage)], leaves_z, operation.offset, operation.memory_offset,
                                        operation.table_index));
    }
    const auto [first, count, is_affine, post, direct_colour, space, space_post, rgb, modifiers, rule, wraps] = layout;
    return fmt::format("apply_fixed<{}>(XformLayout{{0, {}, {}, {}, {}, {}, {}, {}, {}, RgbRule({}), {}}}",
                       fmt::join(arguments, ", "), count, is_affine, post, direct_colour, space, space_post, rgb,
                       modifiers, int(rule), wraps);
}

/// The members of StepFeatures, in order.
std::string features_of(const StepFeatures& features) {
    return fmt::format("{}", fmt::join(std::bit_cast<std::array<u8, sizeof(StepFeatures)>>(features), ", "));
}

/// In the order of their first xforms.
std::vector<ShapeGroup> group_by_shape(const KernelStructure& tables) {
    std::vector<ShapeGroup> groups;
    for (u32 xform = 0; xform < tables.xform_count; ++xform) {
        const std::string shape = shape_of(tables, xform);
        auto group = std::ranges::find(groups, shape, &ShapeGroup::shape);
        if (group == groups.end()) group = groups.insert(group, {shape});
        group->xforms.push_back(xform);
    }
    return groups;
}

std::string call_of(const ShapeGroup& group) {
    const std::string record =
        group.xforms.size() == 1 ? fmt::format("template fixed_record<{}>()", group.xforms[0]) : "record(xform)";
    return fmt::format("{}, evaluator.{}, evaluator.palette(), point, random, storage);", group.shape, record);
}

/// The cheapest condition that tells whether `xform` is in the first groups and not in the second.
std::string test_between(std::span<const ShapeGroup> first, std::span<const ShapeGroup> second) {
    std::vector<u32> members;
    for (const ShapeGroup& group : first) members.insert(members.end(), group.xforms.begin(), group.xforms.end());
    if (const u32 bound = second[0].xforms[0]; std::ranges::max(members) < bound)
        return fmt::format("computed_once(xform) < {}", bound);
    const auto reaches_32 = [](const ShapeGroup& group) { return group.xforms.back() >= 32; };
    if (members.size() == 1 || std::ranges::any_of(first, reaches_32) || std::ranges::any_of(second, reaches_32))
        return fmt::format("xform == {}", fmt::join(members, " || xform == "));
    u32 mask = 0;
    for (const u32 member : members) mask |= 1U << 31 >> member;
    return fmt::format("int({:#x}U << computed_once(xform)) < 0", mask);
}

/// A balanced tree of branches. The compiler would turn plain comparisons back into a chain, which is slower.
std::string branches_of(std::span<const ShapeGroup> groups, std::size_t indent = 8) {
    if (groups.size() == 1) return fmt::format("{:{}}{}\n", "", indent, call_of(groups[0]));
    const auto first = groups.first(groups.size() / 2), second = groups.subspan(groups.size() / 2);
    return fmt::format("{0:{1}}if ({2}) {{\n{3}{0:{1}}}} else {{\n{4}{0:{1}}}}\n", "", indent,
                       test_between(first, second), branches_of(first, indent + 4), branches_of(second, indent + 4));
}

std::string includes_of(const KernelStructure& tables) {
    std::set<std::string_view> headers{"backends/cuda/kernel/specialised.cuh",
                                       "backends/cuda/kernel/tiled_accumulator.cuh"};
    for (const Operation& operation : tables.operations) headers.insert(variation_types()[operation.type].header);
    return fmt::format("#include \"{}\"\n", fmt::join(headers, "\"\n#include \""));
}

std::string accumulator_of(const Strategy& strategy, const HistogramFormat& format) {
    constexpr std::array names{"Atomic", "Racy", "Packed", "Tiled", "", "Discard"};
    constexpr std::array hot_cells{", HotCells::absent", ", HotCells::surveyed", ", HotCells::tracked"};
    return fmt::format("{}<{}{}>", names[int(strategy.mode)], format.weighted() ? "WeightedBin" : "PlainBin",
                       strategy.mode == Mode::tiled ? hot_cells[int(strategy.hot_cells)] : "");
}

constexpr std::string_view outline = R"({includes}
namespace kiln::cuda {{

struct Structure {{
    using Real = {real};
    static constexpr bool reads_time_samples = {reads_time_samples}, choices_move = {choices_move}, is_paired = {is_paired};
    static constexpr u32 xform_count = {xform_count}, record_size = {record_size}, column_bits = {column_bits};
    static constexpr u32 shared_values = {shared_values}, shared_choices = {shared_choices};
    static constexpr bool holds_visibility = {holds_visibility}, is_strip = {is_strip}, is_basic = {is_basic};
    static __device__ constexpr StepFeatures features() {{ return {{{features}}}; }}

    template <class Evaluator>
    static __device__ __forceinline__ void apply(const Evaluator& evaluator, u32 xform, Point<Real>& point, Random<Real>& random, Storage<Real> storage) {{
{branches}    }}

    template <class Evaluator>
    static __device__ __forceinline__ void apply_finals(const Evaluator& evaluator, Point<Real>& point, Random<Real>& random, Storage<Real> storage) {{
{finals}    }}
}};

extern "C" __global__ void __launch_bounds__(threads_per_processor, 1) {name}(const __grid_constant__ IterateArguments arguments) {{
    iterate<SpecialisedEvaluator<Structure>, {accumulator}>(arguments);
}}

}}
)";

} // namespace

bool choices_move(const SamplePlan& plan) {
    return std::ranges::any_of(plan.time_samples, [&](const TimeSample& time_sample) {
        return time_sample.choices != plan.time_samples[0].choices;
    });
}

KernelSource specialise(const PlanPart& part, const Strategy& strategy) {
    const SamplePlan& plan = *part.plan;
    const KernelStructure& xforms = plan.structure;
    const TimeSample& first = plan.time_samples[0];
    const u32 block_time_samples = strategy.block_time_samples;
    const bool has_hot_cells = strategy.mode == Mode::tiled && strategy.hot_cells != HotCells::absent;
    const std::size_t cache = has_hot_cells && !plan.format.weighted() ? cache_words<PlainBin> : 0;
    const std::size_t max_words = std::max(strategy.table_bytes() / sizeof(u32), cache) - cache;
    const bool in_double = plan.precision == Precision::float64;
    const std::size_t value_words = first.values.size() * (in_double ? 2 : 1);
    const std::size_t values = value_words * block_time_samples <= max_words ? value_words : 0;
    const std::size_t choice_words = first.choices.size();
    const std::size_t all_choice_words =
        round_up(choice_words, std::size_t(records_per_quad)) * (choices_move(plan) ? block_time_samples : 1);
    const std::size_t choices = values * block_time_samples + all_choice_words <= max_words ? choice_words : 0;
    const bool holds_visibility =
        xforms.has_weight_classes && !xforms.thins && plan.class_weights.size() <= 2 && xforms.xform_count <= 32;
    std::string finals;
    for (u32 xform = xforms.xform_count; xform < xforms.layouts.size(); ++xform)
        finals += fmt::format("        {}\n", call_of({shape_of(xforms, xform), {xform}}));

    return {fmt::format(fmt::runtime(outline), fmt::arg("includes", includes_of(xforms)),
                        fmt::arg("real", in_double ? "double" : "float"),
                        fmt::arg("reads_time_samples", in_double || plan.time_samples.size() > 1),
                        fmt::arg("choices_move", choices_move(plan)), fmt::arg("is_paired", xforms.is_paired),
                        fmt::arg("xform_count", xforms.xform_count), fmt::arg("record_size", xforms.record_size),
                        fmt::arg("column_bits", plan.structure.column_bits), fmt::arg("shared_values", values),
                        fmt::arg("shared_choices", choices), fmt::arg("features", features_of(xforms)),
                        fmt::arg("holds_visibility", holds_visibility), fmt::arg("is_basic", xforms.is_basic()),
                        fmt::arg("is_strip", part.format.grid != part.format.grid.whole()),
                        fmt::arg("branches", branches_of(group_by_shape(xforms))), fmt::arg("finals", finals),
                        fmt::arg("name", specialised_kernel_name),
                        fmt::arg("accumulator", accumulator_of(strategy, plan.format))),
            (values * block_time_samples + (choices != 0 ? all_choice_words : 0) + cache +
             (xforms.is_paired ? choice_window_words : 0)) *
                sizeof(u32)};
}

} // namespace kiln::cuda
