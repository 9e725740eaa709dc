#pragma once
// The table of a flame's plain settings as a user edits them: their labels, ranges and help, and in which looks they
// act.

#include "flame/look.hpp"

#include <functional>
#include <limits>
#include <variant>

namespace kiln::editing {

enum class ControlGroup {
    frame,
    camera_3d,
    focus,
    tone,
    background,
    mixer,
    filter,
    sampling,
    post_symmetry,
    post_blur,
    layer,
    palette,
    xform,
    colour_modifiers
};

/// One setting. Its value is a colour, or else a number: a toggle's is 0 or 1, and a choice's is an index.
struct Control {
    using Value = std::variant<double, Rgb>;

    /// A `number` has only a minimum. A `fraction` is a slider into which values beyond its ends may be typed.
    enum class Kind { slider, logarithmic, fraction, degrees, whole, number, toggle, choice, colour };
    struct Range {
        Kind kind = Kind::number;
        double minimum = -std::numeric_limits<double>::max(), maximum = 1;
    };

    const char *label, *help;
    Range range;
    Value value;
    std::function<void(const Value&)> set; ///< Writes to the flame that the control was listed for.
    std::vector<std::string> choices;
};

/// The layer, and the xform in it, whose settings are meant. The final xforms come after the others.
struct Place {
    std::size_t layer = 0, xform = 0;
};

/// Those of a group's controls that have an effect on this flame in this look. They refer to the flame.
std::vector<Control> controls_of(ControlGroup group, Flame& flame, Look look, Place place = {});

/// Sets the group's control of that label, if the flame has it.
void set_control(ControlGroup group, Flame& flame, Look look, Place place, std::string_view label,
                 const Control::Value& value);

} // namespace kiln::editing
