#include "breeding/parts.hpp"
#include "breeding/selection.hpp"
#include "breeding/structure.hpp"
#include "flame/animation/animation.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/look.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

/// The same picture, turned and at another size. Two parents' xforms combine in few ways, and this makes them many.
Flame turned(Rng& rng, Flame flame) {
    const double size = rng.factor(1.5), degrees = rng.about(180);
    for (Xform& xform : flame.first_layer().xforms) {
        if (is_symmetry(xform)) continue;
        xform.affine = product(xform.affine, similarity(1 / size, -degrees));
        xform.post = product(similarity(size, degrees), xform.post);
    }
    return flame;
}

/// Weights mean something only beside those of their own flame, so each parent's are scaled to a share of the child's.
void unite(Rng& rng, Flame& child, const Flame& other) {
    const std::size_t before = child.first_layer().xforms.size();
    const double scale = rng.factor(5) * editing::total_weight(child) / editing::total_weight(other);
    for (Xform xform : other.first_layer().xforms) {
        xform.weight = rounded(xform.weight * scale);
        if (!xform.xaos.empty()) xform.xaos.insert(xform.xaos.begin(), before, 1);
        child.first_layer().xforms.push_back(std::move(xform));
    }
    for (Xform& xform : std::span(child.first_layer().xforms).first(before))
        xform.xaos.resize(std::min(xform.xaos.size(), before));
}

/// Some of the child's xforms give their places, and their weights, to the other parent's.
void alternate(Rng& rng, Flame& child, const Flame& other) {
    std::vector<std::size_t> places;
    std::vector<const Xform*> donors;
    for (std::size_t i = 0; i < child.first_layer().xforms.size(); ++i)
        if (child.first_layer().xforms[i].weight > 0 && !is_symmetry(child.first_layer().xforms[i]))
            places.push_back(i);
    for (const Xform& xform : other.first_layer().xforms)
        if (xform.weight > 0 && !is_symmetry(xform)) donors.push_back(&xform);
    if (places.size() < 2 || donors.empty()) return unite(rng, child, other);

    places.erase(places.begin() + std::ptrdiff_t(rng.below(places.size())));
    const std::size_t always = rng.one_of(places);
    for (const std::size_t place : places) {
        if (place != always && rng.chance(0.6)) continue;
        Xform& xform = child.first_layer().xforms[place];
        const Xform& donor = place < donors.size() && rng.chance(0.5) ? *donors[place] : *rng.one_of(donors);
        xform.affine = donor.affine;
        xform.post = donor.post;
        xform.variations = donor.variations;
        xform.name = donor.name;
        xform.other_attributes = donor.other_attributes;
        xform.other_elements = donor.other_elements;
    }
    if (other.first_layer().final_xform && rng.chance(0.4))
        child.first_layer().final_xform = other.first_layer().final_xform;
}

void interpolate(Rng& rng, Flame& child, const Flame& other) {
    Flame between = blend(child, other, rng.within({0.1, 0.9}));
    const auto tidy = [](Xform& xform) {
        for (double* number : {&xform.weight, &xform.colour, &xform.colour_speed}) *number = rounded(*number);
        xform.affine = product({}, xform.affine);
        xform.post = product({}, xform.post);
        for (Variation& variation : xform.variations) {
            variation.weight = rounded(variation.weight);
            std::ranges::transform(variation.parameters, variation.parameters.begin(), rounded);
        }
    };
    std::ranges::for_each(between.first_layer().xforms, tidy);
    if (between.first_layer().final_xform) tidy(*between.first_layer().final_xform);
    child.first_layer().xforms = std::move(between.first_layer().xforms);
    child.first_layer().final_xform = std::move(between.first_layer().final_xform);
}

/// The first's, the second's, or the start of one and the end of the other.
Palette mixed_palette(Rng& rng, const Palette& first, const Palette& second) {
    const double cut = rng.one_of({0.0, 1.0, rng.within({0.3, 0.7})});
    if (cut == 0) return second;
    Palette palette = first;
    for (auto i = std::size_t(cut * double(first.size())); i < first.size(); ++i)
        palette[i] = second[i * second.size() / first.size()];
    return palette;
}

} // namespace

Offspring cross(const Flame& first, const Flame& second, u64 seed, Crossing how, const Options& options) {
    constexpr int usual_tries = 18, enough = 6;
    validate(second);
    const ChildScorer scorer(first, options.look.value_or(look_of(first)));
    Rng rng(seed);
    using enum Crossing;
    Crossing kind = how != any ? how : rng.one_of({unite, interpolate, alternate, alternate, alternate, alternate});
    const Palette palette = mixed_palette(rng, first.first_layer().palette, second.first_layer().palette);
    bool swapped = kind == alternate && rng.chance(0.5);

    const int tries = options.tries > 0 ? options.tries : usual_tries;
    const auto make = [&] {
        Flame child = first, mate = swapped ? first : second;
        if (how == any || options.turn_parent) mate = turned(rng, std::move(mate));
        if (kind == unite) {
            breeding::unite(rng, child, mate);
        } else if (kind == interpolate) {
            breeding::interpolate(rng, child, second);
        } else {
            child.first_layer().xforms = (swapped ? second : first).first_layer().xforms;
            child.first_layer().final_xform = (swapped ? second : first).first_layer().final_xform;
            breeding::alternate(rng, child, mate);
        }
        child.first_layer().palette = palette;
        child.info.unsupported.insert(child.info.unsupported.end(), second.info.unsupported.begin(),
                                      second.info.unsupported.end());
        return scorer.score(std::move(child), fmt::format("cross {}", name_of(kind)), true, 0.2);
    };
    Offspring child = select(tries, enough, make);
    if (child.acceptable || how != any) return child;
    // Some parents only make fog together in one way, or in one order.
    kind = alternate;
    swapped = !swapped;
    return select(tries, enough, make);
}

} // namespace kiln::breeding
