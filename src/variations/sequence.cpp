#include "variations/sequence.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

/// Programs other than flam3 ignore a variation with a smaller weight.
constexpr double min_weight = 1e-6;

bool is_regular(const Variation& variation) { return variation.stage == Stage::regular; }
bool is_flatten(const Variation& variation) { return is_regular(variation) && variation.type->has(trait::flattens); }

/// Whether the variation keeps its xform's z in a file that otherwise implies `flatten`.
bool unflattens(const Variation& variation) {
    const VariationType& type = *variation.type;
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

/// flam3 runs its variations by number, Apophysis by rank, and Fractorium in the order of the file.
void put_in_order(std::vector<Variation>& variations, Dialect dialect) {
    const bool by_number = dialect == Dialect::flam3 && std::ranges::all_of(variations, [](const Variation& variation) {
                               return !is_regular(variation) || variation.type->flam3_number >= 0;
                           });
    std::ranges::stable_sort(variations, {}, [&](const Variation& variation) {
        if (is_flatten(variation)) return std::pair(Stage::post, -1);
        if (dialect == Dialect::apophysis) return std::pair(variation.stage, apophysis_rank(variation));
        return std::pair(variation.stage, by_number && is_regular(variation) ? variation.type->flam3_number : 0);
    });
}

/// The variations that take effect, whether written or implied, in the order in which they run.
std::vector<Variation> effective_variations(std::span<const Variation> written, const SequenceOptions& options) {
    std::vector<Variation> variations;
    for (const Variation& variation : written)
        if (options.dialect == Dialect::flam3 ? variation.weight != 0 : abs(variation.weight) >= min_weight)
            variations.push_back(variation);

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
            return is_regular(variation) && variation.type->has(trait::only_z);
        });
    put_in_order(variations, options.dialect);
    return variations;
}

const VariationType& type_to_run(const VariationType& type, Dialect dialect) {
    if (dialect == Dialect::fractorium && !type.fractorium_runs_as.empty())
        return *find_variation(type.fractorium_runs_as);
    return type.runs_as.empty() ? type : *find_variation(type.runs_as);
}

} // namespace

VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options) {
    VariationSequence sequence;
    for (const Variation& variation : effective_variations(variations, options)) {
        const VariationType& type = type_to_run(*variation.type, options.dialect);
        if (variation.parameters.size() != type.parameters.size())
            throw make_error("{} takes {} parameters, got {}", type.name, type.parameters.size(),
                             variation.parameters.size());
        std::vector<double> values(type.value_count);
        const VariationNotes notes = type.prepare(variation, affine, options.dialect, values.data());
        sequence.operations.push_back({&type, variation.stage, std::move(values)});
        sequence.reads_z |= type.has(trait::reads_z);
        sequence.writes_colour |= type.has(trait::writes_colour);
        sequence.remembers |= notes.remembers;
        if (notes.warning != nullptr) sequence.warnings.emplace_back(notes.warning);
    }
    return sequence;
}

} // namespace kiln
