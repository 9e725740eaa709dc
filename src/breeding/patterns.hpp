#pragma once

#include "breeding/parts.hpp"

namespace kiln::breeding {

/// A way in which artists build a flame, such as a spiral or a grand julian, with its numbers left to chance.
struct Pattern {
    std::string_view name;
    void (*add_xforms)(PartGenerator& parts, Layer& layer);
    int odds;               ///< How often the pattern is chosen, relative to the others.
    std::string_view needs; ///< The variations that the pattern cannot do without.
    /// The chance that the flame gets a final xform, and the variations that suit one.
    struct {
        double chance;
        std::string_view variations;
        double upright = 0; ///< The chance that the final xform keeps the flame's mirror lines.
    } final_xform;
};

/// Draws one of the patterns whose variations may be used.
const Pattern& choose_pattern(PartGenerator& parts);

} // namespace kiln::breeding
