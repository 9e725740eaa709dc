#pragma once

#include "breeding/breeding.hpp"
#include "breeding/rng.hpp"

#include <span>

namespace kiln::breeding {

/// Variations that keep a fractal's fine structure, and those that make a good lens on one.
inline constexpr std::string_view shaping_variations =
    "linear spherical spherical julian julian juliascope curl eyefish bubble swirl disc polar2 bipolar elliptic cpow "
    "ngon rings2 loonie scry lazysusan waves2 sinusoidal horseshoe escher tanh foci flux hemisphere bwraps murl";
inline constexpr std::string_view final_variations =
    "spherical spherical julian julian julia juliascope eyefish curl bipolar polar2 ngon bubble hemisphere murl";

struct ParameterRange {
    std::string_view parameter;
    Range range;
};

/// Turns by `degrees`, scales and then moves.
Affine<double> similarity(double size, double degrees, Vec2<double> offset = {});
/// `outer` after `inner`.
Affine<double> product(const Affine<double>& outer, const Affine<double>& inner);

/// Random pieces of a flame, within what the options allow.
class PartGenerator : public Rng {
public:
    PartGenerator(u64 seed, const Options& options) : Rng(seed), options_(options) {}

    const Options& options() const { return options_; }
    /// Whether all of these variations may be used. Lists of names are separated by spaces.
    bool allows(std::string_view names) const;

    /// One of those named or, if none may be used, of the pool. Parameters without a setting take pleasing values.
    Variation variation(std::string_view names, Range weight = 1, std::initializer_list<ParameterRange> settings = {});
    /// The same, but a pool that the user gave is drawn from evenly.
    Variation any_variation(std::string_view names, Range weight = 1);
    /// Moves each parameter by up to `amount` of its range. One that must be whole stays so.
    void perturb(Variation& variation, double amount);

    /// A similarity, with its offset in any direction.
    Affine<double> affine(Range size, Range reach = 0, Range degrees = {-180, 180});
    /// A final xform.
    Xform final_xform(std::string_view names = final_variations);
    /// Runs from dark to light, through two or three hues.
    Palette palette();

private:
    bool allows(const VariationType* type) const;
    Variation of_type(const VariationType* type, Range weight, std::span<const ParameterRange> settings);

    const Options& options_;
};

} // namespace kiln::breeding
