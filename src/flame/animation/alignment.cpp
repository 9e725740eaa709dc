#include "flame/animation/alignment.hpp"

#include "variations/catalog.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace kiln {
namespace {

/// Most pre_ and post_ variations replace the point, so a weight near 0 would shrink the xform to a dot.
bool can_fade(const Variation& variation) {
    const VariationType& type = *variation.type;
    return variation.stage == Stage::regular ? !type.has(trait::flattens) : type.has(trait::displaces | trait::fades);
}

Xform make_padding(std::size_t position, bool is_final) {
    return {.variations = {{find_variation("linear")}},
            .colour = double(position % 2),
            .colour_speed = is_final ? 0 : 0.5,
            .animate = is_final ? 0.0 : 1.0};
}

/// Gives the xforms one list of variations. `absent(key, variation)` gives what a key has in place of a variation that
/// it lacks.
void list_same_variations(AlignedXform& aligned, bool keeps_weightless, const auto& absent) {
    std::vector<Xform>& xforms = aligned.keys;
    // The third part of a row's key counts the earlier uses of that variation in the xform.
    std::map<std::tuple<int, Stage, int>, std::size_t> rows;
    std::vector<std::vector<const Variation*>> uses;
    for (std::size_t key = 0; key < xforms.size(); ++key) {
        std::map<std::pair<int, Stage>, int> counts;
        for (const Variation& variation : xforms[key].variations) {
            const int id = variation.type->id, earlier = counts[{id, variation.stage}]++;
            const auto [row, is_new] = rows.try_emplace({id, variation.stage, earlier}, uses.size());
            if (is_new) uses.emplace_back(xforms.size());
            uses[row->second][key] = &variation;
        }
    }
    std::vector<std::vector<Variation>> lists(xforms.size());
    for (const std::vector<const Variation*>& row : uses) {
        const auto used = std::ranges::find_if(
            row, [&](const Variation* use) { return use && (use->weight != 0 || keeps_weightless); });
        if (used == row.end()) continue;
        std::vector<bool>& is_absent = aligned.is_absent.emplace_back();
        for (const Variation* use : row) is_absent.push_back(use == nullptr);
        for (std::size_t key = 0; key < row.size(); ++key) {
            Variation& listed = lists[key].emplace_back(row[key] ? *row[key] : absent(key, **used));
            if (row[key]) continue;
            listed.texts = (*used)->texts;
            listed.moved_to = (*used)->moved_to;
        }
    }
    for (std::size_t key = 0; key < xforms.size(); ++key) xforms[key].variations = std::move(lists[key]);
}

/// A variation that fades in or out keeps its shape meanwhile.
void borrow_parameters(Xform& xform, const Xform& donor) {
    for (std::size_t i = 0; i < xform.variations.size(); ++i) {
        Variation& own = xform.variations[i];
        if (own.weight != 0 || donor.variations[i].weight == 0) continue;
        for (std::size_t p = 0; p < own.parameters.size(); ++p)
            if (own.type->parameters[p].is_borrowed) own.parameters[p] = donor.variations[i].parameters[p];
    }
}

/// Makes a padding xform a map that blends well into its neighbours: a plain `linear` would cancel some variations half
/// way.
void reshape_padding(AlignedXform& aligned, std::size_t key, bool may_turn_over) {
    Xform& padding = aligned.keys[key];
    const auto present = [&](PaddingShape shape) {
        std::vector<Variation*> found;
        for (std::size_t i = 0; i < padding.variations.size(); ++i) {
            const auto has_it = [&](std::size_t partner) {
                return partner < aligned.keys.size() && !aligned.is_padding[partner] &&
                       aligned.keys[partner].variations[i].weight > 0;
            };
            Variation& own = padding.variations[i];
            if (own.stage == Stage::regular && own.type->padding == shape && (has_it(key - 1) || has_it(key + 1)))
                found.push_back(&own);
        }
        return found;
    };
    Variation& linear = *std::ranges::find(padding.variations, 1.0, &Variation::weight);

    if (may_turn_over && !present(PaddingShape::half_turn).empty()) {
        linear.weight = -1;
        padding.affine = {.a = -1, .e = -1};
        return;
    }
    std::vector<Variation*> shared = present(PaddingShape::neutral);
    if (shared.empty()) {
        shared = present(PaddingShape::swapped_axes);
        if (shared.empty()) return;
        padding.affine = {.a = 0, .b = 1, .d = 1, .e = 0};
    }
    linear.weight = 0;
    for (Variation* variation : shared) {
        variation->weight = 1 / double(shared.size());
        for (std::size_t p = 0; p < variation->parameters.size(); ++p)
            variation->parameters[p] = variation->type->parameters[p].neutral.value_or(variation->parameters[p]);
    }
}

/// flam3 has no rule for the variations that it lacks, so a key without one takes the parameters of the nearest key
/// that has it.
void align_other_variations(AlignedXform& aligned) {
    const std::vector<Xform> before = aligned.keys;
    for (std::size_t i = 0; i < before[0].variations.size(); ++i) {
        const Variation& kind = before[0].variations[i];
        std::vector<bool>& switches = aligned.switches.emplace_back(1, false);
        for (const VariationParameter& parameter : kind.type->parameters) switches.push_back(parameter.is_switch());
        if (kind.type->flam3_number >= 0 && kind.stage == Stage::regular) continue;

        for (std::size_t key = 0; key < before.size(); ++key) {
            Variation& own = aligned.keys[key].variations[i];
            if (own.weight != 0) continue;
            for (std::size_t reach = before.size() - 1; reach > 0; --reach) {
                for (const std::size_t donor : {key + reach, key - reach}) {
                    if (donor >= before.size() || before[donor].variations[i].weight == 0) continue;
                    own.parameters = before[donor].variations[i].parameters;
                    // An xform that fades out as a whole can keep such a variation to the end.
                    if (!can_fade(own) && aligned.is_padding[key] && before[donor].weight > 0)
                        own.weight = before[donor].variations[i].weight;
                }
            }
            if (!can_fade(own) && own.weight == 0) switches[0] = true;
        }
    }
}

/// `position` counts among the final xforms if `is_final`, and `count` is the number of other xforms.
AlignedXform align_position(const KeyLayers& source, std::size_t position, bool is_final, std::size_t count,
                            bool legacy) {
    const auto keys = source.keys;
    const auto layers = source.layers;
    AlignedXform aligned;
    for (const Layer& layer : layers) {
        const std::vector<Xform>& xforms = is_final ? layer.final_xforms : layer.xforms;
        aligned.is_padding.push_back(position >= xforms.size());
        aligned.keys.push_back(position < xforms.size()
                                   ? xforms[position]
                                   : make_padding(is_final ? count + position : position, is_final));
    }
    list_same_variations(
        aligned, runs_weightless_variations(keys[0]->look()), [&](std::size_t key, const Variation& kind) {
            const std::size_t place =
                aligned.is_padding[key] ? ~std::size_t(0) : position + (is_final ? layers[key].xforms.size() : 0);
            return keys[key]->absent_variation(source.index, place, *kind.type, kind.stage);
        });
    for (std::size_t key = 0; key < keys.size() && !legacy; ++key) {
        borrow_parameters(aligned.keys[key], aligned.keys[key == 0 ? 1 : key - 1]);
        if (aligned.is_padding[key])
            reshape_padding(aligned, key, keys[key == 0 ? 0 : key - 1]->rules().affines == AffineBlend::log);
    }
    align_other_variations(aligned);

    std::size_t row_length = 0;
    for (const Xform& xform : aligned.keys) row_length = std::max(row_length, xform.xaos.size());
    const Xform& real = aligned.keys[std::ranges::find(aligned.is_padding, false) - aligned.is_padding.begin()];
    for (std::size_t key = 0; key < keys.size(); ++key) {
        aligned.keys[key].xaos.resize(row_length, 1);
        if (!aligned.is_padding[key]) continue;
        aligned.keys[key].location = real.location;
        aligned.keys[key].colour_type = real.colour_type;
    }
    return aligned;
}

} // namespace

AlignedXforms align_xforms(const KeyLayers& source, bool legacy) {
    std::size_t count = 0, final_count = 0;
    for (const Layer& layer : source.layers) {
        count = std::max(count, layer.xforms.size());
        final_count = std::max(final_count, layer.final_xforms.size());
    }
    AlignedXforms aligned;
    for (std::size_t position = 0; position < count; ++position)
        aligned.xforms.push_back(align_position(source, position, false, count, legacy));
    for (std::size_t position = 0; position < final_count; ++position)
        aligned.final_xforms.push_back(align_position(source, position, true, count, legacy));
    return aligned;
}

} // namespace kiln
