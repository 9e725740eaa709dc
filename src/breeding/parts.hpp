#pragma once

#include "breeding/breeding.hpp"
#include "breeding/rng.hpp"

#include <span>

namespace kiln::breeding {

/// Variations that keep a fractal's fine structure. A name that is repeated is drawn more often.
inline constexpr std::string_view shaping_variations =
    "linear spherical spherical julian julian juliascope curl eyefish bubble swirl disc polar2 bipolar elliptic cpow "
    "ngon rings2 loonie scry lazysusan waves2 sinusoidal horseshoe escher tanh foci flux hemisphere bwraps murl";
/// Variations that suit a final xform.
inline constexpr std::string_view final_variations =
    "spherical spherical julian julian julia juliascope eyefish curl bipolar polar2 ngon bubble hemisphere murl";

struct ParameterRange {
    std::string_view parameter;
    Range range;
};

/// The map that turns by `degrees`, scales by `size` and then moves by `offset`.
Affine<double> similarity(double size, double degrees, Vec2<double> offset = {});
/// The map that applies `inner` and then `outer`.
Affine<double> product(const Affine<double>& outer, const Affine<double>& inner);

/// Makes random parts of a flame, within what the options allow.
class PartGenerator : public Rng {
public:
    PartGenerator(u64 seed, const Options& options) : Rng(seed), options_(options) {}

    const Options& options() const { return options_; }
    /// Whether all of these variations may be used. Lists of names are separated by spaces.
    bool allows(std::string_view names) const;

    /// One of the named variations or, if none may be used, one of the pool. `settings` overrule the usual ranges.
    Variation variation(std::string_view names, Range weight = 1, std::initializer_list<ParameterRange> settings = {});
    /// One of the user's pool, with equal odds, or else one of the named variations.
    Variation any_variation(std::string_view names, Range weight = 1);
    /// Moves each parameter by up to `amount` of its range. A parameter that must be whole stays whole.
    void perturb(Variation& variation, double amount);

    /// A random similarity, whose offset has a length within `reach` and any direction.
    Affine<double> affine(Range size, Range reach = 0, Range degrees = {-180, 180});
    Xform final_xform(std::string_view names = final_variations);
    /// A palette that runs from dark to light, through two or three hues.
    Palette palette();

private:
    bool allows(const VariationType* type) const;
    Variation of_type(const VariationType* type, Range weight, std::span<const ParameterRange> settings);

    const Options& options_;
};

} // namespace kiln::breeding
