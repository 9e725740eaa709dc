#include "engine/xform_tables.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr u32 head_size = sizeof(XformHead<double>) / sizeof(double);

struct Step {
    const VariationType* type;
    Stage stage;
    std::vector<double> values;
};

std::vector<Step> steps_of(const Xform& xform) {
    std::vector<Step> steps;
    for (const Variation& variation : xform.variations)
        if (variation.weight != 0)
            steps.push_back({variation.type, variation.stage,
                             variation.type->prepare(variation.weight, xform.affine, variation.parameters)});
    std::ranges::stable_sort(steps, {}, &Step::stage);
    return steps;
}

/// outer(weight * inner(p))
Affine<double> compose(const Affine<double>& outer, double weight, const Affine<double>& inner) {
    const Affine<double> linear{outer.a * weight, outer.b * weight, 0, outer.d * weight, outer.e * weight, 0};
    const auto across = linear({inner.a, inner.d}), down = linear({inner.b, inner.e}),
               origin = linear({inner.c, inner.f});
    return {across.x, down.x, origin.x + outer.c, across.y, down.y, origin.y + outer.f};
}

void append(std::vector<double>& record, const Affine<double>& affine) {
    record.insert(record.end(), {affine.a, affine.b, affine.c, affine.d, affine.e, affine.f});
}

std::vector<double> make_record(const Xform& xform, const std::vector<Step>& steps, XformTables& tables) {
    const bool only_linear = steps.size() == 1 && steps[0].type->name == "linear" && steps[0].stage == Stage::regular;
    const bool is_affine = steps.empty() || (only_linear && !tables.has_depth);
    std::vector<double> record;
    append(record, is_affine ? compose(xform.post, only_linear ? steps[0].values[0] : 0, xform.affine) : xform.affine);
    record.insert(record.end(), {1 - xform.colour_speed, xform.colour * xform.colour_speed});

    XformLayout& layout = tables.layouts.emplace_back(XformLayout{u32(tables.operations.size()), 0, 0, 0});
    if (is_affine) return record;
    layout.operation_count = u32(steps.size());
    for (const Step& step : steps) {
        tables.operations.push_back({u32(step.type->id), step.stage, u32(record.size())});
        record.insert(record.end(), step.values.begin(), step.values.end());
    }
    if (xform.post != Affine<double>{}) {
        layout.post_offset = u32(record.size());
        append(record, xform.post);
    }
    return record;
}

} // namespace

XformTables make_xform_tables(const Flame& flame, Look, bool has_depth_camera) {
    XformTables tables{u32(flame.xforms.size()), flame.final_xform.has_value(), has_depth_camera};
    std::vector<std::vector<double>> records;
    for (const Xform& xform : flame.xforms) records.push_back(make_record(xform, steps_of(xform), tables));
    if (flame.final_xform) records.push_back(make_record(*flame.final_xform, steps_of(*flame.final_xform), tables));

    u32 longest = head_size;
    for (const auto& record : records) longest = std::max(longest, u32(record.size()));
    // An odd number of 16-byte units spreads neighbouring records over the banks of GPU shared memory.
    tables.record_size = 4 * (divide_up(longest, 4U) | 1U);
    for (auto& record : records) {
        record.resize(tables.record_size);
        tables.values.insert(tables.values.end(), record.begin(), record.end());
    }
    return tables;
}

} // namespace kiln
