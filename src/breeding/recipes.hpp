#pragma once

#include "breeding/parts.hpp"

namespace kiln::breeding {

/// A way that artists build a flame, with room for chance.
struct Recipe {
    std::string_view name;
    void (*add_xforms)(Parts& parts, Flame& flame);
    int odds;
    std::string_view needs; ///< The variations that it cannot do without.
    /// The final xforms that suit it.
    struct {
        double chance;
        std::string_view variations;
        double upright = 0; ///< The chance that one keeps the flame's mirror lines.
    } lens;
};

/// One that the pool has the variations for.
const Recipe& choose_recipe(Parts& parts);

} // namespace kiln::breeding
