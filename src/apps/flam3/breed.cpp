#include "apps/common/console.hpp"
#include "apps/flam3/edits.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/genome_output.hpp"
#include "apps/flam3/input.hpp"
#include "apps/flam3/programs.hpp"
#include "breeding/breeding.hpp"
#include "breeding/structure.hpp"
#include "flame/io/xml_tree.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <random>

namespace kiln::flam3 {
namespace {

using namespace breeding;

std::vector<const VariationType*> variation_pool() {
    const bool lists_wanted = variable("use_vars").has_value();
    const char* name = lists_wanted ? "use_vars" : "dont_use_vars";
    std::optional<std::string> list = variable(name);
    if (!list) return {};
    std::ranges::replace(*list, ',', ' ');
    const std::span<const VariationType> types = variation_types();
    std::set<int> listed;
    for (const std::string_view word : split_words(*list)) {
        const double number = parse_number(word).value_or(-1);
        if (number < 0 || std::ranges::count(types, number, &VariationType::flam3_number) == 0)
            throw make_error("{} must list variations' numbers from 0 to 98, got \"{}\"", name, excerpt(word));
        listed.insert(int(number));
    }
    std::vector<const VariationType*> pool;
    for (const VariationType& type : types)
        if (type.flam3_number >= 0 && listed.contains(type.flam3_number) == lists_wanted) pool.push_back(&type);
    if (pool.empty()) throw make_error("{} leaves no variation", name);
    return pool;
}

/// Reads the variable `method`. flam3's methods are those that follow `random_method` in the enumeration.
template <class Method> Method method_of(std::span<const std::string_view> names, Method random_method) {
    const auto name = variable("method");
    if (!name) return random_method;
    const auto found = std::find(names.begin() + int(random_method) + 1, names.end(), *name);
    if (found != names.end()) return Method(found - names.begin());
    warn(fmt::format("there is no method \"{}\", so one is drawn at random", excerpt(*name)));
    return random_method;
}

/// Removes the faintest xforms and variations, as flam3 does when it clones.
void prune(Flame& flame) {
    constexpr double min_weight = 0.001;
    constexpr std::size_t max_variations = 5;
    Layer& layer = flame.first_layer();
    for (std::size_t index = layer.xforms.size(); index-- > 0;)
        if (layer.xforms[index].weight < min_weight && layer.xforms.size() > 1) erase(flame, index);
    const auto strength = [](const Variation& variation) { return std::abs(variation.weight); };
    for_each_xform(layer, [&](Xform& xform) {
        while (xform.variations.size() > max_variations)
            xform.variations.erase(std::ranges::min_element(xform.variations, {}, strength));
    });
}

void limit_xforms(Flame& flame, std::size_t max_xforms) {
    Layer& layer = flame.first_layer();
    if (layer.xforms.size() >= max_xforms) layer.final_xforms.clear();
    while (layer.xforms.size() > max_xforms) erase(flame, layer.xforms.size() - 1);
}

/// Gives a random flame flam3's small size and low quality, which scripts expect. It keeps the tone chosen for it.
void use_default_settings(Flame& flame) {
    const Flame plain;
    flame.info.name.clear();
    flame.camera.scale *= double(plain.camera.height) / flame.camera.height;
    flame.camera.width = plain.camera.width;
    flame.camera.height = plain.camera.height;
    flame.sampling.quality = plain.sampling.quality;
    flame.sampling.supersample = plain.sampling.supersample;
    flame.filter.estimator_radius = plain.filter.estimator_radius;
    flame.filter.estimator_curve = plain.filter.estimator_curve;
}

class Breeder {
public:
    Breeder() {
        for (const char* name : {"clone", "mutate", "cross0", "cross1"})
            if (const auto path = variable(name)) inputs_.emplace_back(*path);
        if (variable("mutate")) mutation_ = method_of(mutation_names, Mutation::flam3);
        if (variable("cross0")) crossing_ = method_of(crossing_names, Crossing::any);
    }

    /// Makes the output's flame with that number, and puts its <edit> element in `edit`.
    Offspring make(int number, pugi::xml_document& edit) {
        if (inputs_.empty()) {
            Offspring child = random_flame(random_(), options_);
            use_default_settings(child.flame);
            edit = new_edit(child.action, {});
            return child;
        }
        const Parent first = pick(inputs_[0]);
        const std::string& name = first.flame().info.name;
        if (crossing_) {
            const Parent second = pick(inputs_[1]);
            Offspring child = cross(first.flame(), second.flame(), random_(), *crossing_, options_);
            if (!name.empty() || !second.flame().info.name.empty())
                child.flame.info.name = fmt::format("{} of {} x {}", number, name, second.flame().info.name);
            edit = new_edit(child.action, {first, second});
            return child;
        }
        Offspring child{first.flame(), "clone"};
        if (mutation_) {
            child = mutate(first.flame(), random_(), *mutation_, speed_, options_);
            if (!name.empty()) child.flame.info.name = fmt::format("mutation {} of {}", number, name);
        } else {
            prune(child.flame);
            if (const auto more = variable("clone_action")) child.action += ' ' + *more;
        }
        edit = new_edit(child.action, {first});
        return child;
    }

private:
    Parent pick(const InputFlames& input) { return {input, random_() % input.flames.size()}; }

    std::mt19937_64 random_{seed_from("seed")};
    Options options_{.pool = variation_pool(),
                     .symmetry = integer("symmetry", 0),
                     .tries = std::clamp(integer("tries", 0), 0, max_tries)};
    double speed_ = std::abs(real("speed", 0.1));
    std::vector<InputFlames> inputs_;
    std::optional<Mutation> mutation_;
    std::optional<Crossing> crossing_;
};

} // namespace

void breed(GenomeOutput& output) {
    for (const char* name : {"avg", "black", "white"}) warn_if_set(name, {}, "Kiln judges flames by its own measures");
    const int count = integer("repeat", 1), max_xforms = integer("maxforms", 0);
    const bool verbose = integer("verbose", 0) != 0;
    Breeder breeder;
    for (int number = 0; number < count; ++number) {
        pugi::xml_document edit;
        Offspring child = breeder.make(number, edit);
        if (verbose) cli::say(fmt::format("flame {} of {}: {}", number + 1, count, child.action));
        if (!child.acceptable) warn("no try gave a good flame, so the least bad is printed");
        Flame flame = as_flam3(std::move(child.flame));
        flame.time = number;
        output.apply_template(flame);
        if (max_xforms > 0) limit_xforms(flame, max_xforms);
        output.print(std::move(flame), edit);
    }
}

} // namespace kiln::flam3
