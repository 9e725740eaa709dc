#pragma once
// A flame made ready for blending: its text is parsed once, and what cannot be blended is left behind.

#include "flame/flame.hpp"
#include "variations/catalog.hpp"

#include <functional>

namespace kiln {

/// A <motion> element: a wave that is added to some of an xform's numbers in the course of a loop.
struct Oscillation {
    enum class Wave { sine, triangle, hill };
    struct Term {
        std::function<double&(Xform&)> number;
        double amplitude;
    };

    Wave wave = Wave::hill;
    double frequency = 0; ///< Whole, so that the loop closes.
    std::vector<Term> terms;
};

class Key {
public:
    /// Throws InputError for a bad <motion> element or blending attribute.
    explicit Key(Flame flame, std::vector<Warning>* warnings = nullptr);

    /// Without the attributes and elements that Kiln keeps only as text, but for its blending rules.
    const Flame& flame() const { return flame_; }
    const BlendRules& rules() const { return flame_.blend; }
    const LoopRules& loop_rules() const { return loop_rules_; }

    /// The same key with its xforms spun.
    Key turned(double turns) const;

    bool has_motion() const;
    /// The flame with its <motion> elements applied, that far through a loop.
    Flame moved(double phase) const;

    /// A variation at weight 0, with the parameters that the file gives for it on that xform, or else the defaults.
    /// The final xform's place follows the others', and any place beyond has the defaults.
    Variation absent_variation(std::size_t place, const VariationType& type, Stage stage) const;

private:
    struct Extras {
        std::vector<Variation> absent; ///< Those of which the file has parameters but no weight.
        std::vector<Oscillation> motion;
    };

    void read_extras(Xform& xform, std::vector<Warning>* warnings);
    Oscillation::Term variation_term(Xform& xform, const VariationAttribute& attribute, double amplitude) const;

    Flame flame_;
    LoopRules loop_rules_;
    std::vector<Extras> extras_;
};

/// Erases the <motion> elements of its xforms.
void remove_motion(Flame& flame);

} // namespace kiln
