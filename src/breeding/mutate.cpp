#include "breeding/parts.hpp"
#include "breeding/selection.hpp"
#include "breeding/structure.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/look.hpp"
#include "flame/palette.hpp"
#include "flame/symmetry.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

/// Applies one kind of mutation to a flame's first layer.
class Mutator {
public:
    Mutator(PartGenerator& parts, Flame& flame, double amount) : parts_(parts), flame_(flame), amount_(amount) {}

    void apply(Mutation what) {
        switch (what) {
        case Mutation::variations: return variations();
        case Mutation::weights: return weights();
        case Mutation::colours: return colours();
        case Mutation::xforms: return shaping_xforms().size() > 2 && parts_.chance(0.3) ? delete_xform() : add_xform();
        case Mutation::final_xform: return final_xform();
        case Mutation::all_vars: return all_variations();
        case Mutation::one_xform: return one_xform();
        case Mutation::add_symmetry: return symmetry();
        case Mutation::post_xforms: return post_xforms();
        case Mutation::color_palette: layer_.palette = parts_.palette(); return;
        case Mutation::delete_xform: return delete_xform();
        case Mutation::all_coefs: return all_coefs();
        default: return shape();
        }
    }

private:
    /// The xforms that draw, without those of symmetry unless there are no others.
    std::vector<Xform*> shaping_xforms() {
        std::vector<Xform*> found;
        for (Xform& xform : layer_.xforms)
            if (xform.weight > 0 && !is_symmetry(xform)) found.push_back(&xform);
        if (found.empty()) found.push_back(layer_.xforms.data());
        return found;
    }

    std::vector<Xform*> shaping_and_final() {
        std::vector<Xform*> found = shaping_xforms();
        for (Xform& xform : layer_.final_xforms) found.push_back(&xform);
        return found;
    }

    /// A random subset with at least one xform, and more as the amount grows.
    std::vector<Xform*> some(std::vector<Xform*> xforms) {
        const Xform* always = parts_.one_of(xforms);
        std::erase_if(xforms,
                      [&](const Xform* xform) { return xform != always && !parts_.chance(0.2 + 0.7 * amount_); });
        return xforms;
    }

    /// The amount for one xform. A heavy xform gets less, since running many times in a row multiplies every change.
    double amount_for(const Xform& xform) const {
        return amount_ * std::clamp(2.5 * (1 - xform.weight / editing::total_weight(layer_)), 0.08, 1.0);
    }

    void move(Xform& xform) {
        const double amount = amount_for(xform);
        const Affine<double> turn =
            parts_.affine({1 / (1 + 0.4 * amount), 1 + 0.4 * amount}, 0, {-120 * amount, 120 * amount});
        xform.affine = product(xform.affine, turn);
        // An xform without an offset usually gives the flame a symmetry, so it is seldom moved.
        if (xform.affine.c != 0 || xform.affine.f != 0 || parts_.chance(amount))
            xform.affine = product(parts_.affine(1, {0.2 * amount, amount}, 0), xform.affine);
        if (xform.post != Affine<double>{}) xform.post = product(parts_.affine(1, {0, 0.5 * amount}, 0), xform.post);
    }

    void shape() {
        for (Xform* xform : some(shaping_and_final())) move(*xform);
    }

    void variations() {
        for (Xform* xform : some(shaping_xforms())) {
            const double amount = amount_for(*xform);
            for (Variation& variation : xform->variations) {
                variation.weight = rounded(variation.weight * parts_.factor(1 + 0.5 * amount));
                parts_.perturb(variation, amount);
            }
            if (xform->variations.empty() || parts_.chance(amount)) {
                replace_main_variation(*xform);
            } else if (parts_.chance(0.6) && xform->variations.size() < 4) {
                blend_in(*xform, parts_.any_variation(shaping_variations, {0.1 * amount, 0.5 * amount}));
            }
        }
    }

    void replace_main_variation(Xform& xform) {
        const auto main = std::ranges::max_element(xform.variations, {}, [](const Variation& variation) {
            return variation.stage == Stage::regular ? std::abs(variation.weight) : -1;
        });
        double weight = 1;
        if (main != xform.variations.end() && main->stage == Stage::regular) {
            weight = main->weight;
            xform.variations.erase(main);
        }
        blend_in(xform, parts_.any_variation(shaping_variations, weight));
    }

    void weights() {
        for (Xform* xform : shaping_xforms())
            xform->weight = std::max(rounded(xform->weight * parts_.factor(1 + 6 * amount_)), 1e-6);
    }

    void colours() {
        for (Xform* xform : shaping_xforms()) {
            xform->colour = std::clamp(rounded(xform->colour + parts_.about(amount_)), 0.0, 1.0);
            xform->colour_speed = std::min(rounded(xform->colour_speed * parts_.factor(1 + amount_)), 1.0);
        }
        if (parts_.chance(2 * amount_)) {
            layer_.palette = parts_.palette();
            return;
        }
        const double turn = parts_.about(amount_ / 2);
        for (Rgba& colour : layer_.palette) {
            const auto [hue, saturation, value] = to_hsv(colour);
            const Rgba turned = to_rgb({hue + turn, saturation, value});
            const auto byte = [](double channel) { return std::round(255 * channel) / 255; };
            colour = {byte(turned.r), byte(turned.g), byte(turned.b), colour.a};
        }
    }

    void add_xform() {
        const std::vector<Xform*> others = shaping_xforms();
        const Xform* lightest = std::ranges::min(others, {}, &Xform::weight);
        const double weight = std::max(lightest->weight, parts_.one_of(others)->weight / 8) * (0.3 + amount_);
        append(layer_, {.weight = std::max(rounded(weight), 1e-6),
                        .affine = parts_.affine({0.5, 1.3}, {0, 1}),
                        .post = parts_.chance(0.5) ? lightest->post : Affine<double>{},
                        .variations = {parts_.any_variation(shaping_variations, {0.1, 0.6})},
                        .colour = parts_.within({0, 1}),
                        .colour_speed = parts_.within({0.5, 0.9})});
    }

    void delete_xform() {
        if (layer_.xforms.size() == 1) return layer_.final_xforms.clear();
        const std::vector<Xform*> xforms = shaping_and_final();
        const Xform* chosen = parts_.one_of(xforms);
        std::vector<Xform>& finals = layer_.final_xforms;
        const auto final_xform = std::ranges::find_if(finals, [&](const Xform& xform) { return &xform == chosen; });
        if (final_xform != finals.end()) return void(finals.erase(final_xform));
        erase(flame_, chosen - layer_.xforms.data());
    }

    void final_xform() {
        if (!layer_.final_xforms.empty()) {
            if (!parts_.chance(0.3 + amount_)) return move(layer_.final_xforms.back());
            layer_.final_xforms.pop_back();
        }
        editing::append_final_xform(flame_, 0, parts_.final_xform());
    }

    void symmetry() {
        int kind = parts_.options().symmetry;
        while (kind == 0 || (kind == 1 && parts_.options().symmetry == 0)) kind = random_symmetry(u32(parts_.bits()));
        editing::add_symmetry_xforms(layer_, kind);
    }

    void all_variations() {
        for (Xform* xform : shaping_and_final()) {
            xform->variations = {parts_.any_variation(shaping_variations, {0.5, 1})};
            if (parts_.chance(0.4)) blend_in(*xform, parts_.any_variation(shaping_variations, {0.05, 0.4}));
        }
    }

    void one_xform() {
        const std::vector<Xform*> xforms = shaping_and_final();
        Affine<double>& affine = parts_.one_of(xforms)->affine;
        const Affine<double> fresh = parts_.affine({0.4, 1.2}, {0, 1.2});
        affine = xforms.size() > 2 ? fresh : Affine<double>{affine.a, affine.b, fresh.c, affine.d, affine.e, fresh.f};
    }

    /// Moves a turn, a scale and an offset from before the variations to after them.
    void post_xforms() {
        const bool shared = parts_.chance(0.75);
        Affine<double> change = parts_.affine({0.6, 1.5}, {0, 0.7});
        for (Xform* xform : shaping_xforms()) {
            const double area = change.a * change.a + change.d * change.d;
            const Affine<double> back{change.a / area, change.d / area, 0, change.b / area, change.e / area, 0};
            xform->affine = product(product(back, similarity(1, 0, {-change.c, -change.f})), xform->affine);
            xform->post = product(xform->post, change);
            if (!shared) change = parts_.affine({0.6, 1.5}, {0, 0.7});
        }
    }

    void all_coefs() {
        for (Xform* xform : shaping_and_final()) {
            auto& [a, b, c, d, e, f] = xform->affine;
            for (double* number : {&a, &b, &c, &d, &e, &f}) *number = rounded(*number + parts_.about(amount_));
        }
    }

    PartGenerator& parts_;
    Flame& flame_;
    Layer& layer_ = flame_.first_layer();
    double amount_;
};

Mutation choose(Rng& rng, Mutation what, double amount) {
    using enum Mutation;
    if (what == flam3)
        return rng.one_of({all_vars, one_xform, one_xform, add_symmetry, add_symmetry, post_xforms, color_palette,
                           delete_xform, all_coefs, all_coefs});
    if (what != any) return what;
    if (rng.chance(amount)) return rng.one_of({xforms, xforms, final_xform, final_xform, final_xform, add_symmetry});
    return rng.one_of({shape, shape, shape, shape, variations, variations, variations, colours});
}

} // namespace

Offspring mutate(const Flame& flame, u64 seed, Mutation what, double amount, const Options& options) {
    constexpr int usual_tries = 14, enough = 5;
    check_options(options);
    if (!(amount >= 0 && amount <= 1)) throw make_error("amount must be from 0 to 1, got {}", amount);
    PartGenerator parts(seed, options);
    const Look look = look_of(flame, options.look);
    const Flame parent = as_parent(flame, look);
    const ChildScorer scorer(parent, look);
    const auto breed = [&](Mutation kind) {
        const bool recolours = kind == Mutation::colours || kind == Mutation::color_palette;
        const bool reframes = kind == Mutation::final_xform || kind == Mutation::add_symmetry;
        return select(options.tries > 0 ? options.tries : usual_tries, recolours ? 2 : enough, [&] {
            Flame child = parent;
            Mutator(parts, child, amount).apply(kind);
            return scorer.score(std::move(child), fmt::format("mutate {}", name_of(kind)), reframes,
                                recolours ? 0 : 0.2 + 0.6 * amount);
        });
    };
    const Mutation kind = choose(parts, what, amount);
    Offspring child = breed(kind);
    // Some kinds of mutation spoil some flames on every try, so one that was drawn at random gets a fallback.
    if (!child.acceptable && kind != what) child = breed(what == Mutation::any ? Mutation::shape : Mutation::all_coefs);
    return child;
}

} // namespace kiln::breeding
