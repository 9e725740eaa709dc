#pragma once

#include "breeding/parts.hpp"

namespace kiln::breeding {

/// A way that artists build a flame, with room for chance.
struct Pattern {
    std::string_view name;
    void (*add_xforms)(PartGenerator& parts, Flame& flame);
    int odds;
    std::string_view needs; ///< The variations that it cannot do without.
    /// The final xforms that suit it.
    struct {
        double chance;
        std::string_view variations;
        double upright = 0; ///< The chance that one keeps the flame's mirror lines.
    } final_xform;
};

/// One that the pool has the variations for.
const Pattern& choose_pattern(PartGenerator& parts);

} // namespace kiln::breeding
