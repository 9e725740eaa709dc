#include "breeding/parts.hpp"
#include "breeding/selection.hpp"
#include "breeding/structure.hpp"
#include "flame/animation/interpolate.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/look.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

/// The layer turned and scaled at random. Without this, two parents' xforms would combine in only a few ways.
Layer turned(Rng& rng, Layer layer) {
    const double size = rng.factor(1.5), degrees = rng.about(180);
    for (Xform& xform : layer.xforms) {
        if (is_symmetry(xform)) continue;
        xform.affine = product(xform.affine, similarity(1 / size, -degrees));
        xform.post = product(similarity(size, degrees), xform.post);
    }
    return layer;
}

/// Adds the other parent's xforms. Weights are relative to their own flame's, so those that are added are rescaled.
void unite(Rng& rng, Layer& child, const Layer& other) {
    const std::size_t before = child.xforms.size();
    const double scale = rng.factor(5) * editing::total_weight(child) / editing::total_weight(other);
    for (Xform xform : other.xforms) {
        xform.weight = rounded(xform.weight * scale);
        if (!xform.xaos.empty()) xform.xaos.insert(xform.xaos.begin(), before, 1);
        child.xforms.push_back(std::move(xform));
    }
    for (Xform& xform : std::span(child.xforms).first(before)) xform.xaos.resize(std::min(xform.xaos.size(), before));
}

/// Replaces the shapes of some of the child's xforms by the other parent's. Their weights and colours stay.
void alternate(Rng& rng, Layer& child, const Layer& other) {
    std::vector<std::size_t> places;
    std::vector<const Xform*> donors;
    for (std::size_t i = 0; i < child.xforms.size(); ++i)
        if (child.xforms[i].weight > 0 && !is_symmetry(child.xforms[i])) places.push_back(i);
    for (const Xform& xform : other.xforms)
        if (xform.weight > 0 && !is_symmetry(xform)) donors.push_back(&xform);
    if (places.size() < 2 || donors.empty()) return unite(rng, child, other);

    places.erase(places.begin() + std::ptrdiff_t(rng.below(places.size())));
    const std::size_t always = rng.one_of(places);
    for (const std::size_t place : places) {
        if (place != always && rng.chance(0.6)) continue;
        Xform& xform = child.xforms[place];
        const Xform& donor = place < donors.size() && rng.chance(0.5) ? *donors[place] : *rng.one_of(donors);
        xform.affine = donor.affine;
        xform.post = donor.post;
        xform.affine3d = donor.affine3d;
        xform.post3d = donor.post3d;
        xform.variations = donor.variations;
        xform.name = donor.name;
        xform.other_attributes = donor.other_attributes;
        xform.other_elements = donor.other_elements;
        xform.unsupported = donor.unsupported;
    }
    if (!other.final_xforms.empty() && rng.chance(0.4)) child.final_xforms = other.final_xforms;
}

void interpolate(Rng& rng, Flame& child, const Flame& other) {
    Flame blended = kiln::interpolate(child, other, rng.within({0.1, 0.9}));
    child.info.unsupported = blended.unsupported();
    Layer& between = blended.first_layer();
    for_each_xform(between, [](Xform& xform) {
        for (double* number : {&xform.weight, &xform.colour, &xform.colour_speed}) *number = rounded(*number);
        xform.affine = product({}, xform.affine);
        xform.post = product({}, xform.post);
        for (Variation& variation : xform.variations) {
            variation.weight = rounded(variation.weight);
            std::ranges::transform(variation.parameters, variation.parameters.begin(), rounded);
        }
    });
    child.first_layer().xforms = std::move(between.xforms);
    child.first_layer().final_xforms = std::move(between.final_xforms);
}

/// Either palette, or the start of the first with the end of the second.
Palette mixed_palette(Rng& rng, const Palette& first, const Palette& second) {
    const double cut = rng.one_of({0.0, 1.0, rng.within({0.3, 0.7})});
    if (cut == 0) return second;
    Palette palette = first;
    for (auto i = std::size_t(cut * double(first.size())); i < first.size(); ++i)
        palette[i] = second[i * second.size() / first.size()];
    return palette;
}

} // namespace

Offspring cross(const Flame& one, const Flame& other, u64 seed, Crossing how, const Options& options) {
    constexpr int usual_tries = 18, enough = 6;
    check_options(options);
    const Look look = look_of(one, options.look);
    const Flame first = as_parent(one, look), second = as_parent(other, look);
    const ChildScorer scorer(first, look);
    Rng rng(seed);
    using enum Crossing;
    Crossing kind = how != any ? how : rng.one_of({unite, interpolate, alternate, alternate, alternate, alternate});
    const Palette palette = mixed_palette(rng, first.first_layer().palette, second.first_layer().palette);
    bool swapped = kind == alternate && rng.chance(0.5);

    const int tries = options.tries > 0 ? options.tries : usual_tries;
    const auto make = [&] {
        Flame child = first;
        Layer &layer = child.first_layer(), mate = (swapped ? first : second).first_layer();
        if (how == any || options.turn_parent) mate = turned(rng, std::move(mate));
        if (kind == unite) {
            breeding::unite(rng, layer, mate);
        } else if (kind == interpolate) {
            breeding::interpolate(rng, child, second);
        } else {
            layer.xforms = (swapped ? second : first).first_layer().xforms;
            layer.final_xforms = (swapped ? second : first).first_layer().final_xforms;
            breeding::alternate(rng, layer, mate);
        }
        layer.palette = palette;
        return scorer.score(std::move(child), fmt::format("cross {}", name_of(kind)), true, 0.2);
    };
    Offspring child = select(tries, enough, make);
    if (child.acceptable || how != any) return child;
    // One method or one order of the parents may give only washed-out children, so another is tried.
    kind = alternate;
    swapped = !swapped;
    return select(tries, enough, make);
}

} // namespace kiln::breeding
