#include "variations/sequence.hpp"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

/// Outside flam3, a smaller weight counts as absent.
constexpr double min_weight = 1e-6;

/// An old file's xform is flat unless it has one of these, or curl3D with cz.
constexpr std::string_view solid_variations[] = {
    "linear3D",      "bubble",         "cylinder",     "hemisphere",   "zblur",    "blur3D",
    "ztranslate",    "zcone",          "julia3D",      "julia3Dz",     "bwraps",   "crop",
    "falloff2",      "pre_ztranslate", "pre_rotate_x", "pre_rotate_y", "pre_crop", "pre_falloff2",
    "post_rotate_x", "post_rotate_y",  "post_crop",    "post_falloff2"};

/// Apophysis runs its own pre_ and post_ variations in this order, and plugins after them.
constexpr std::string_view apophysis_order[] = {
    "pre_blur",       "pre_zscale",  "pre_ztranslate", "pre_rotate_x", "pre_rotate_y", "pre_spherical",
    "pre_sinusoidal", "pre_disc",    "pre_bwraps",     "pre_crop",     "pre_falloff2", "post_rotate_x",
    "post_rotate_y",  "post_bwraps", "post_curl",      "post_curl3D",  "post_crop",    "post_falloff2"};

std::string name_of(const Variation& variation) { return attribute_name({variation.type, variation.stage, -1}); }

bool is_regular(const Variation& variation) { return variation.stage == Stage::regular; }
bool is_flatten(const Variation& variation) { return is_regular(variation) && variation.type->name == "flatten"; }

bool is_solid(const Variation& variation) {
    const std::string name = name_of(variation);
    if (name == "curl3D") return variation.parameters.at(find_parameter(*variation.type, "cz").value_or(0)) != 0;
    return std::ranges::count(solid_variations, name) != 0;
}

int apophysis_rank(const Variation& variation) {
    if (!is_regular(variation)) return int(std::ranges::find(apophysis_order, name_of(variation)) - apophysis_order);
    // Among regular variations, order matters only to plugins that overwrite the sum or colour by it.
    return (variation.type->traits & (trait::overwrites_all | trait::writes_colour)) != 0 ? 1 : 0;
}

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

/// The variations that take effect, written or implied.
std::vector<Variation> effective_variations(std::span<const Variation> written, const SequenceOptions& options) {
    std::vector<Variation> variations;
    for (const Variation& variation : written)
        if (options.dialect == Dialect::flam3 ? variation.weight != 0 : abs(variation.weight) >= min_weight)
            variations.push_back(variation);

    if (options.implies_flatten && std::ranges::none_of(variations, is_solid) &&
        std::ranges::none_of(variations, is_flatten))
        variations.push_back({find_variation("flatten")});
    const bool passes_through = options.dialect == Dialect::fractorium &&
                                std::ranges::none_of(variations, is_regular) &&
                                std::ranges::count(variations, Stage::pre, &Variation::stage) != 0;
    if (passes_through) variations.push_back({find_variation("linear")});
    if (!options.keeps_depth)
        std::erase_if(variations, [](const Variation& variation) {
            return is_regular(variation) && (variation.type->traits & trait::only_z) != 0;
        });
    put_in_order(variations, options.dialect);
    return variations;
}

const VariationType& type_to_run(const VariationType& type, const SequenceOptions& options) {
    if (type.name == "linear3D") return *find_variation("linear");
    // The same but for z, which Fractorium scales.
    if (type.name == "pre_blur" && options.dialect == Dialect::fractorium) return *find_variation("gaussian_blur");
    return type;
}

} // namespace

VariationSequence make_sequence(std::span<const Variation> variations, const Affine<double>& affine,
                                const SequenceOptions& options) {
    VariationSequence sequence;
    for (const Variation& variation : effective_variations(variations, options)) {
        const VariationType& type = type_to_run(*variation.type, options);
        std::vector<double> values =
            type.prepare(variation.weight, affine, variation.parameters, options.dialect, variation.stage);
        const VariationNotes notes = type.notes(values);
        sequence.operations.push_back({&type, variation.stage, std::move(values)});
        sequence.reads_z |= (type.traits & trait::reads_z) != 0;
        sequence.writes_colour |= (type.traits & trait::writes_colour) != 0;
        sequence.remembers |= notes.remembers;
        if (notes.warning != nullptr) sequence.warnings.emplace_back(notes.warning);
    }
    return sequence;
}

} // namespace kiln
