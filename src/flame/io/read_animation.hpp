#pragma once
// Reads the parts of a flame that only an animation needs. A bad value among them must not stop a still picture, so it
// stays in the flame's kept text, and is reported only when the flame is animated.

#include "flame/io/read.hpp"

#include <functional>

namespace kiln {

struct Field;

/// A <motion> element: a wave that is added to some of an xform's numbers in the course of a loop.
struct Oscillation {
    enum class Wave { sine, triangle, hill };
    struct Term {
        std::function<double&(Xform&)> number;
        double amplitude;
    };

    Wave wave = Wave::hill;
    double frequency = 0; ///< Cycles per loop. The number is whole, so that the loop closes.
    std::vector<Term> terms;
};

/// What an animation needs of the text that an xform keeps.
struct XformExtras {
    SourceApp app;
    std::vector<Variation> absent; ///< The variations for which the file gives parameters but no weight.
    std::vector<Oscillation> motion;

    /// A variation at weight 0, with the parameters that the file gives for it, or else the defaults.
    Variation absent_variation(const VariationType& type, Stage stage) const;
};

/// Takes the xform's name and kept text out of it. A variation that a <motion> changes is added to the xform if it is
/// missing. Throws InputError for a bad <motion> element.
XformExtras take_extras(Xform& xform, SourceApp app, std::vector<Warning>& warnings);

/// Whether one of the elements that a flame or an xform keeps as XML has this name, given in lower case.
bool is_element(const std::string& xml, std::string_view name);

/// Sets the blend or loop rule that the field states. Returns false if the field is no rule or has a bad value.
bool read_rule(const Field& field, Flame& flame, ReadAs reading);

/// Warns of each rule with an unknown keyword, and throws InputError for a rule with a bad number.
std::vector<Warning> check_unread_rules(const Flame& flame);

} // namespace kiln
