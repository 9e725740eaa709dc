#include "sampling/xform_tables.hpp"

#include "sampling/step_settings.hpp"
#include "variations/sequence.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr u32 head_size = sizeof(XformHead<double>) / sizeof(double);

std::vector<const Xform*> xforms_of(const Flame& flame) {
    std::vector<const Xform*> xforms;
    for (const Xform& xform : flame.first_layer().xforms) xforms.push_back(&xform);
    for (const Xform& xform : flame.first_layer().final_xforms) xforms.push_back(&xform);
    return xforms;
}

SequenceOptions options_of(const Flame& flame, Look look) {
    constexpr std::array dialects{Dialect::flam3, Dialect::apophysis, Dialect::fractorium, Dialect::apophysis};
    return {dialects[int(values_of(look).app)], flame.info.app != SourceApp::fractorium && !flame.info.new_linear};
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

std::vector<double> make_record(const Xform& xform, const VariationSequence& sequence, KernelStructure& structure) {
    const std::vector<PreparedVariation>& steps = sequence.operations;
    const bool only_linear =
        steps.size() == 1 && steps[0].type->has(trait::is_linear) && steps[0].stage == Stage::regular;
    const bool is_affine = steps.empty() || (only_linear && !structure.has_depth);
    std::vector<double> record;
    append(record, is_affine ? compose(xform.post, only_linear ? steps[0].values[0] : 0, xform.affine) : xform.affine);
    record.insert(record.end(), {1 - xform.colour_speed, xform.colour * xform.colour_speed});

    XformLayout& layout = structure.layouts.emplace_back(XformLayout{u32(structure.operations.size()), 0, 0, 0});
    if (is_affine) return record;
    layout.operation_count = u32(steps.size());
    for (const PreparedVariation& step : steps) {
        structure.operations.push_back({u32(step.type->id), step.stage, u32(record.size())});
        record.insert(record.end(), step.values.begin(), step.values.end());
    }
    if (xform.post != Affine<double>{}) {
        layout.post_offset = u32(record.size());
        append(record, xform.post);
    }
    if (sequence.writes_colour) {
        layout.direct_colour_offset = u32(record.size());
        record.push_back(xform.direct_colour);
    }
    return record;
}

} // namespace

XformTables make_xform_tables(const Flame& flame, Look look, const ChoiceTable& choices) {
    const bool tilts = has_depth_camera(flame, look);
    const std::vector<const Xform*> xforms = xforms_of(flame);
    SequenceOptions options = options_of(flame, look);
    options.keeps_depth = tilts || std::ranges::any_of(xforms, [&](const Xform* xform) {
                              return make_sequence(xform->variations, xform->affine, options).reads_z;
                          });

    XformTables tables{{.xform_count = u32(flame.first_layer().xforms.size()),
                        .has_final = !flame.first_layer().final_xforms.empty(),
                        .has_xaos = choices.has_xaos,
                        .has_depth_camera = tilts,
                        .has_depth = options.keeps_depth,
                        .column_bits = choices.column_bits}};
    KernelStructure& structure = tables.structure;
    std::vector<std::vector<double>> records;
    for (const Xform* xform : xforms) {
        VariationSequence sequence = make_sequence(xform->variations, xform->affine, options);
        if (sequence.remembers && std::exchange(structure.remembers, true))
            sequence.warnings.emplace_back("xforms with post_smartcrop_cropmode 2 share one remembered point, so what "
                                           "they crop may land elsewhere");
        for (const std::string& warning : sequence.warnings)
            tables.warnings.push_back({.location = xform->location, .message = warning});
        records.push_back(make_record(*xform, sequence, structure));
    }

    u32 longest = head_size;
    for (const auto& record : records) longest = std::max(longest, u32(record.size()));
    // An odd number of 16-byte units spreads neighbouring records over the banks of GPU shared memory.
    structure.record_size = 4 * (divide_up(longest, 4U) | 1U);
    for (auto& record : records) {
        record.resize(structure.record_size);
        tables.values.insert(tables.values.end(), record.begin(), record.end());
    }
    return tables;
}

} // namespace kiln
