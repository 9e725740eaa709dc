#pragma once

#include "breeding/parts.hpp"

namespace kiln::breeding {

/// A way that artists build a flame, with room for chance.
struct Recipe {
    std::string_view name;
    int odds;
    std::string_view needs; ///< The variations that it cannot do without.
    /// Gives the flame its xforms, and perhaps a final one.
    void (*make)(Parts& parts, Flame& flame);
};

/// One that the pool has the variations for.
const Recipe& choose_recipe(Parts& parts);

} // namespace kiln::breeding
