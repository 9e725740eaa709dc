#include "sampling/xform_tables.hpp"

#include "sampling/step_settings.hpp"
#include "sampling/sub_flame.hpp"
#include "util/error.hpp"
#include "variations/sequence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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
    constexpr std::array dialects{Dialect::flam3, Dialect::apophysis, Dialect::fractorium, Dialect::jwildfire};
    const Dialect dialect = dialects[int(values_of(look).app)];
    const bool is_old = flame.info.app != SourceApp::fractorium && !flame.info.new_linear;
    return {.dialect = dialect,
            .implies_flatten = is_old && dialect != Dialect::jwildfire,
            .preserves_z = flame.info.new_linear,
            .sample_flame = sample_sub_flame};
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

/// The palette as variations see it; see VariationInputs::palette.
std::vector<float> palette_levels(const Palette& palette) {
    std::vector<float> levels;
    for (const Rgba& colour : palette)
        for (const double channel : {colour.r, colour.g, colour.b}) levels.push_back(float(std::round(255 * channel)));
    return levels;
}

VariationSequence sequence_of(const Xform& xform, const SequenceOptions& options) {
    try {
        return make_sequence(xform.variations, xform.affine, options);
    } catch (const Error& error) {
        throw InputError(xform.location, "{}", error.what());
    }
}

/// Where a variation keeps its Memory. Once a walker's memory is full, uses of one variation have to share.
u16 allot_memory(const Xform& xform, const PreparedVariation& step, XformTables& tables) {
    KernelStructure& structure = tables.structure;
    const u32 size = step.memory_size;
    if (size == 0) return 0;
    const auto earlier = std::ranges::find(structure.operations, u32(step.type->id), &Operation::type);
    if (structure.memory_size + size <= max_memory_size)
        return u16(std::exchange(structure.memory_size, structure.memory_size + size));
    if (earlier == structure.operations.end())
        throw InputError(xform.location,
                         "with {}, the flame's variations keep more than the limit of {} numbers between steps",
                         step.type->name, max_memory_size);
    tables.warnings.push_back(
        {.location = xform.location,
         .message =
             fmt::format("several uses of {} have to share what they keep between steps, which may change the picture",
                         step.type->name)});
    return earlier->memory_offset;
}

u16 allot_table(const Xform& xform, const SharedTable& table, VariationTables& tables) {
    constexpr std::size_t max_tables = 1024, max_numbers = 8 * max_table_size;
    if (table == nullptr) return 0;
    const auto index = u16(std::ranges::find(tables.owners, table) - tables.owners.begin());
    if (index < tables.owners.size()) return index;
    tables.owners.push_back(table);
    tables.views.push_back({table->data(), int(table->size())});
    std::size_t numbers = 0;
    for (const Table& view : tables.views) numbers += std::size_t(view.size);
    if (numbers > max_numbers || tables.views.size() > max_tables)
        throw InputError(xform.location,
                         "the flame's variations need more than the limit of {} tables, or of {} MiB for them",
                         max_tables, max_numbers * sizeof(float) >> 20);
    return index;
}

std::vector<double> make_record(const Xform& xform, const VariationSequence& sequence, XformTables& tables) {
    KernelStructure& structure = tables.structure;
    const std::vector<PreparedVariation>& steps = sequence.operations;
    const bool only_linear =
        steps.size() == 1 && steps[0].type->has(trait::is_linear) && steps[0].placement == Placement{Stage::regular};
    const bool is_affine = steps.empty() || (only_linear && !structure.has_depth);
    std::vector<double> record;
    append(record, is_affine ? compose(xform.post, only_linear ? steps[0].values[0] : 0, xform.affine) : xform.affine);
    record.insert(record.end(), {1 - xform.colour_speed, xform.colour * xform.colour_speed});

    XformLayout& layout = structure.layouts.emplace_back(XformLayout{u32(structure.operations.size()), 0, 0, 0});
    if (is_affine) return record;
    layout.operation_count = u32(steps.size());
    for (const PreparedVariation& step : steps) {
        const u16 memory_offset = allot_memory(xform, step, tables);
        structure.operations.push_back({u32(step.type->id), step.placement, u32(record.size()), memory_offset,
                                        allot_table(xform, step.table, structure.tables)});
        record.insert(record.end(), step.values.begin(), step.values.end());
    }
    if (xform.post != Affine<double>{}) {
        layout.post_offset = u32(record.size());
        append(record, xform.post);
    }
    if (sequence.has(trait::writes_colour)) {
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
    const std::vector<float> palette = palette_levels(flame.first_layer().palette);
    options.palette = palette;
    options.keeps_depth = tilts || std::ranges::any_of(xforms, [&](const Xform* xform) {
                              return sequence_of(*xform, options).has(trait::reads_z);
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
        const VariationSequence sequence = sequence_of(*xform, options);
        structure.hides |= sequence.has(trait::hides);
        structure.sets_rgb |= sequence.has(trait::sets_rgb);
        if (structure.sets_rgb) throw InputError(xform->location, "Kiln cannot yet plot a variation's own RGB colours");
        for (const std::string& warning : sequence.warnings)
            tables.warnings.push_back({.location = xform->location, .message = warning});
        records.push_back(make_record(*xform, sequence, tables));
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
