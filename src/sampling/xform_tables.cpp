#include "sampling/xform_tables.hpp"

#include "sampling/step_settings.hpp"
#include "sampling/sub_flame.hpp"
#include "sampling/xform_colours.hpp"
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

/// JWildfire's three affines as one map. Their linear parts act in turn, and all their offsets are added last.
SpaceAffine<double> in_space(const Affine<double>& xy, const DepthAffines& others) {
    Vec3<double> x{{1, 0}, 0}, y{{0, 1}, 0}, z{{0, 0}, 1};
    const auto apply = [](const Affine<double>& map, Vec3<double>& first, Vec3<double>& second) {
        const Vec3<double> mapped = map.a * first + map.b * second;
        second = map.d * first + map.e * second;
        first = mapped;
    };
    const auto& [yz, xz] = others;
    apply(xy, x, y);
    apply(yz, y, z);
    apply(xz, x, z);
    return {x, y, z, {{xy.c + xz.c, xy.f + yz.c}, yz.f + xz.f}};
}

bool acts(const DepthAffines& affines, Look look) {
    return values_of(look).has_space_camera && affines != DepthAffines{};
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
        return u16(std::exchange(structure.memory_size, u8(structure.memory_size + size)));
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

std::vector<double> make_record(const Xform& xform, const VariationSequence& sequence, const XformColours& colours,
                                Look look, XformTables& tables) {
    KernelStructure& structure = tables.structure;
    const std::vector<PreparedVariation>& steps = sequence.operations;
    const bool only_linear =
        steps.size() == 1 && steps[0].type->has(trait::is_linear) && steps[0].placement == Placement{Stage::regular};
    // An affine of zeros would leave a bad point bad, which matters only where bad points go on.
    const bool is_affine = steps.empty() ? !structure.tests_periodically : only_linear && !structure.has_depth;
    std::vector<double> record;
    append(record, XformHead<double>{is_affine ? compose(xform.post, only_linear ? steps[0].values[0] : 0, xform.affine)
                                               : xform.affine,
                                     colours.coordinate()});

    XformLayout& layout = structure.layouts.emplace_back(XformLayout{u32(structure.operations.size()), 0, is_affine});
    if (!is_affine) {
        layout.operation_count = u32(steps.size());
        for (const PreparedVariation& step : steps) {
            const u16 memory_offset = allot_memory(xform, step, tables);
            structure.operations.push_back({u32(step.type->id), step.placement, u32(record.size()), memory_offset,
                                            allot_table(xform, step.table, structure.tables)});
            record.insert(record.end(), step.values.begin(), step.values.end());
        }
        if (acts(xform.affine3d, look)) layout.space_offset = append(record, in_space(xform.affine, xform.affine3d));
        if (acts(xform.post3d, look))
            layout.space_post_offset = append(record, in_space(xform.post, xform.post3d));
        else if (xform.post != Affine<double>{})
            layout.post_offset = append(record, xform.post);
        if (sequence.has(trait::writes_colour) && (structure.plots_rgb || !colours.drops_coordinate()))
            layout.direct_colour_offset = append(record, xform.direct_colour);
    }
    colours.describe(structure, record, layout);
    structure.has_extended_xforms |= layout != layout.basic();
    return record;
}

} // namespace

XformTables make_xform_tables(const Component& component, Look look, const ChoiceTable& choices) {
    const Flame& flame = component.flame;
    const Layer& layer = flame.first_layer();
    const std::vector<const Xform*> xforms = xforms_of(flame);
    std::vector<XformColours> colours;
    colours.reserve(xforms.size());
    for (const Xform* xform : xforms) colours.emplace_back(*xform, colours.size() >= layer.xforms.size(), layer, look);

    XformTables tables{{features_of_flame(flame, look)}};
    KernelStructure& structure = tables.structure;
    structure.xform_count = u32(layer.xforms.size());
    structure.final_count = u8(layer.final_xforms.size());
    structure.has_xaos = choices.has_xaos;
    structure.column_bits = choices.column_bits;
    structure.modifies_colours = has_modifiers(flame, layer, look);
    structure.plots_rgb |= component.plots_rgb || structure.modifies_colours;

    SequenceOptions options = options_of(flame, look);
    const std::vector<float> palette = palette_levels(layer.palette);
    options.palette = palette;
    for (std::size_t i = 0; i < xforms.size() && !structure.has_depth; ++i)
        structure.has_depth = acts(xforms[i]->affine3d, look) || acts(xforms[i]->post3d, look) ||
                              colours[i].type() == ColourType::distance ||
                              sequence_of(*xforms[i], options).has(trait::reads_z);
    options.keeps_depth = structure.has_depth;

    std::vector<VariationSequence> sequences;
    for (std::size_t i = 0; i < xforms.size(); ++i) {
        const VariationSequence& sequence = sequences.emplace_back(sequence_of(*xforms[i], options));
        structure.hides |= sequence.has(trait::hides);
        structure.plots_rgb |=
            sequence.has(trait::sets_rgb) || colours[i].leaves_palette(sequence.has(trait::writes_colour));
        for (const std::string& warning : sequence.warnings)
            tables.warnings.push_back({.location = xforms[i]->location, .message = warning});
    }
    std::vector<std::vector<double>> records;
    for (std::size_t i = 0; i < xforms.size(); ++i)
        records.push_back(make_record(*xforms[i], sequences[i], colours[i], look, tables));

    u32 longest = head_size;
    for (const auto& record : records) longest = std::max(longest, u32(record.size()));
    // An odd number of 16-byte units spreads neighbouring records over the banks of GPU shared memory.
    structure.record_size = 4 * (divide_up(longest, 4U) | 1U);
    for (auto& record : records) {
        record.resize(structure.record_size);
        tables.values.insert(tables.values.end(), record.begin(), record.end());
    }
    if (structure.plots_rgb) append_palette(tables.values, layer, look);
    return tables;
}

} // namespace kiln
