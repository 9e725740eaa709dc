#include "variations/sequence.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln {
namespace {

/// Apophysis and Fractorium ignore a variation with a smaller weight.
constexpr double min_weight = 1e-6;

Stage acting_stage(const Variation& variation) { return variation.moved_to.value_or(variation.stage); }
bool is_regular(const Variation& variation) { return variation.stage == Stage::regular; }
bool is_flatten(const Variation& variation) { return is_regular(variation) && variation.type->has(trait::flattens); }

/// Whether the variation keeps its xform's z in a file that otherwise implies `flatten`.
bool unflattens(const Variation& variation) {
    const VariationType& type = *variation.type;
    if (type.origin == Origin::jwildfire) return !type.has(trait::flat);
    if (!is_regular(variation)) return variation.stage == Stage::pre ? type.unflattens.pre : type.unflattens.post;
    for (std::size_t i = 0; i < type.parameters.size(); ++i)
        if (type.parameters[i].unflattens && variation.parameters.at(i) != 0) return true;
    return type.unflattens.regular;
}

int apophysis_rank(const Variation& variation) {
    const VariationType& type = *variation.type;
    if (variation.stage == Stage::pre) return type.apophysis_order.pre;
    if (variation.stage == Stage::post) return type.apophysis_order.post;
    // Among regular variations, order matters only to plugins that overwrite the sum or colour by it. They run last.
    return type.has(trait::overwrites_all | trait::writes_colour) ? 1 : 0;
}

/// flam3 runs its variations by number, Apophysis by rank, and the others in the order of the file.
void put_in_order(std::vector<Variation>& variations, Dialect dialect) {
    const bool by_number = dialect == Dialect::flam3 && std::ranges::all_of(variations, [](const Variation& variation) {
                               return !is_regular(variation) || variation.type->flam3_number >= 0;
                           });
    std::ranges::stable_sort(variations, {}, [&](const Variation& variation) {
        if (is_flatten(variation)) return std::pair(Stage::post, -1);
        if (dialect == Dialect::apophysis) return std::pair(acting_stage(variation), apophysis_rank(variation));
        return std::pair(acting_stage(variation),
                         by_number && is_regular(variation) ? variation.type->flam3_number : 0);
    });
}

/// Exchanges a variation for the one of the same name, where JWildfire and the other programs each have their own.
Variation counterpart_in(Dialect dialect, const Variation& variation) {
    const VariationType& type = *variation.type;
    if (dialect != Dialect::jwildfire && type.origin != Origin::jwildfire) return variation;
    if (has_name_in(type, variation.stage, dialect)) return variation;
    const Dialect names = dialect == Dialect::jwildfire ? dialect : Dialect::flam3;
    const auto other = resolve_attribute(attribute_name({&type, variation.stage}), names);
    if (!other || !other->is_weight()) return variation;
    Variation converted{other->type, other->stage, variation.weight, default_parameters(*other->type, dialect)};
    converted.moved_to = variation.moved_to;
    for (std::size_t i = 0; i < type.parameters.size(); ++i)
        if (const auto index = find_parameter(*other->type, type.parameters[i].name))
            converted.parameters[*index] = variation.parameters[i];
    return converted;
}

bool takes_effect(const Variation& variation, Dialect dialect) {
    // In JWildfire a pre_ variation does nothing at any other stage.
    if (variation.stage == Stage::pre && acting_stage(variation) != Stage::pre) return false;
    if (dialect == Dialect::jwildfire) return true;
    return dialect == Dialect::flam3 ? variation.weight != 0 : abs(variation.weight) >= min_weight;
}

/// The variations that take effect, whether written or implied, in the order in which they run.
std::vector<Variation> effective_variations(std::span<const Variation> written, const SequenceOptions& options) {
    std::vector<Variation> variations;
    for (const Variation& given : written) {
        if (given.parameters.size() != given.type->parameters.size())
            throw make_error("{} takes {} parameters, got {}", given.type->name, given.type->parameters.size(),
                             given.parameters.size());
        Variation variation = counterpart_in(options.dialect, given);
        // Once it is moved, JWildfire's pre_flatten finds a sum to flatten.
        if (variation.type->name == "pre_flatten" && acting_stage(variation) != Stage::pre) {
            variation.type = find_variation("post_flatten");
            variation.stage = Stage::post;
        }
        if (!takes_effect(variation, options.dialect)) continue;
        if (variation.type->has(trait::wraps)) {
            variation.stage = Stage::pre;
            variations.push_back(variation);
            variation.stage = Stage::post;
        }
        variations.push_back(std::move(variation));
    }

    if (options.implies_flatten && std::ranges::none_of(variations, unflattens) &&
        std::ranges::none_of(variations, is_flatten))
        variations.push_back({find_variation("flatten")});
    // In Fractorium, the point passes through an xform that has pre_ variations and no regular one.
    const bool passes_through = options.dialect == Dialect::fractorium &&
                                std::ranges::none_of(variations, is_regular) &&
                                std::ranges::count(variations, Stage::pre, &Variation::stage) != 0;
    if (passes_through) variations.push_back({find_variation("linear")});
    if (!options.keeps_depth)
        std::erase_if(variations, [](const Variation& variation) {
            return variation.stage == variation.type->plain_stage() && variation.type->has(trait::only_z);
        });
    put_in_order(variations, options.dialect);
    return variations;
}

const VariationType& type_to_run(const VariationType& type, Dialect dialect) {
    if (dialect == Dialect::fractorium && !type.fractorium_runs_as.empty())
        return *find_variation(type.fractorium_runs_as);
    return type.runs_as.empty() ? type : *find_variation(type.runs_as);
}

/// The value that the formula gets for a parameter.
double value_for_formula(const Variation& variation, int index, Dialect dialect) {
    const VariationParameter& parameter = variation.type->parameters[index];
    if (!parameter.exists_in(dialect)) return parameter.default_value;
    double value = parameter.clamped(variation.parameters[index], dialect);
    if (const auto limits = parameter.limits_in(dialect); limits.integers_only)
        value = limits.truncates                ? std::trunc(value)
                : dialect == Dialect::jwildfire ? std::round(value)
                                                : std::floor(value + 0.5);
    if (abs(value) > parameter.at_most)
        throw make_error("{} is {}, beyond the limit of {}",
                         attribute_name({variation.type, variation.stage, index}, dialect), value, parameter.at_most);
    return value;
}

class SequenceBuilder {
public:
    SequenceBuilder(const Affine<double>& affine, const SequenceOptions& options)
        : affine_(affine), options_(options),
          preserves_z_(options.dialect != Dialect::jwildfire || options.preserves_z) {}

    void add(Variation variation) {
        const VariationType& type = *variation.type;
        const bool is_foreign = type.origin == Origin::jwildfire && options_.dialect != Dialect::jwildfire;
        const Dialect dialect = is_foreign ? Dialect::jwildfire : options_.dialect;
        if (is_foreign)
            sequence.warnings.push_back(
                fmt::format("{} is drawn as in JWildfire; other programs' versions may differ", type.name));
        for (int i = 0; i < int(variation.parameters.size()); ++i)
            variation.parameters[i] = value_for_formula(variation, i, dialect);

        // A flat variation's z is replaced by that of a zscale beside it, so its formula need not know of preserve_z.
        const bool is_flat = dialect == Dialect::jwildfire && type.has(trait::flat) && options_.keeps_depth;
        const Placement placement{variation.stage, acting_stage(variation), is_flat};
        append(variation, placement, dialect);
        if (is_flat && preserves_z_ && is_regular(variation))
            append({find_variation("zscale"), Stage::regular, variation.weight}, {placement.form, placement.stage},
                   dialect);
    }

    VariationSequence sequence;

private:
    void append(const Variation& variation, Placement placement, Dialect dialect) {
        const VariationType& type = type_to_run(*variation.type, dialect);
        try {
            auto [members, table, notes] =
                type.prepare({variation, affine_, dialect, preserves_z_, options_.palette, options_.sample_flame});
            if (notes.refusal != nullptr) throw make_error("{}", notes.refusal);
            if (notes.warning != nullptr) sequence.warnings.emplace_back(notes.warning);
            sequence.operations.push_back(
                {&type, placement, std::move(members), std::move(table), notes.forgets ? 0 : type.memory_size});
        } catch (const Error& error) {
            throw make_error("{}: {}", type.name, error.what());
        }
    }

    const Affine<double>& affine_;
    const SequenceOptions& options_;
    bool preserves_z_;
};

} // namespace

VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options) {
    SequenceBuilder builder(affine, options);
    for (Variation& variation : effective_variations(variations, options)) builder.add(std::move(variation));
    return std::move(builder.sequence);
}

} // namespace kiln
