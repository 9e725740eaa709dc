#pragma once
// Makes new flames: at random, from one parent and from two. Each function tries several candidates and keeps the best.
// Any thread may call them, and one seed gives one flame whatever the machine.

#include "flame/look.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::breeding {

inline constexpr int max_tries = 10'000, max_symmetry = 100;

struct Options {
    /// The only variations that may be added, besides the `linear` of symmetry. If it is empty, suitable ones are used.
    std::vector<const VariationType*> pool;
    bool plugins = false; ///< Whether an empty pool goes beyond flam3's variations.
    /// The kind of symmetry, as in <symmetry>, for a random flame or for add_symmetry. 1 is none, and 0 leaves it to
    /// chance.
    int symmetry = 0;
    int tries = 0;               ///< The most candidates to look at; 0 for the usual number.
    Look look = Look::automatic; ///< The look in which parents and children are measured.
    bool turn_parent = false;    ///< Whether every way of crossing first turns and scales a parent, as `any` does.
};

/// The variation of that name, in any case, for Options::pool; null if there is none.
const VariationType* pool_variation(std::string_view name);

struct Offspring {
    Flame flame;
    std::string action;     ///< What was done, such as "random spiral", "mutate shape" or "cross alternate".
    bool acceptable = true; ///< False if every candidate was empty, collapsed or washed out, and this is the least bad.
};

/// What a mutation changes. Those after `flam3` are that program's methods, and `flam3` draws one with its odds.
enum class Mutation {
    any,
    shape,
    variations,
    weights,
    colours,
    xforms,
    final_xform,
    flam3,
    all_vars,
    one_xform,
    add_symmetry,
    post_xforms,
    color_palette,
    delete_xform,
    all_coefs
};
inline constexpr auto mutation_names = std::to_array<std::string_view>(
    {"any", "shape", "variations", "weights", "colours", "xforms", "final", "flam3", "all_vars", "one_xform",
     "add_symmetry", "post_xforms", "color_palette", "delete_xform", "all_coefs"});

/// flam3's methods of crossing. `any` picks one, and first turns and scales a parent at random.
enum class Crossing { any, unite, interpolate, alternate };
inline constexpr auto crossing_names = std::to_array<std::string_view>({"any", "union", "interpolate", "alternate"});

constexpr std::string_view name_of(Mutation mutation) { return mutation_names[int(mutation)]; }
constexpr std::string_view name_of(Crossing crossing) { return crossing_names[int(crossing)]; }

inline constexpr double usual_amount = 0.3;

/// A seed that differs on each call and is short enough to type.
u64 fresh_seed();

/// A flame of 1920x1080 pixels, with its camera and brightness set to suit it.
Offspring random_flame(u64 seed, const Options& options = {});

/// `amount` runs from 0 to 1, and is flam3's `speed` for all_coefs. The parent's camera is kept unless the child has
/// left it. Throws InputError if the parent cannot be rendered.
Offspring mutate(const Flame& parent, u64 seed, Mutation what = Mutation::any, double amount = usual_amount,
                 const Options& options = {});

/// The child has the size and settings of `first`. Throws InputError if a parent cannot be rendered.
Offspring cross(const Flame& first, const Flame& second, u64 seed, Crossing how = Crossing::any,
                const Options& options = {});

} // namespace kiln::breeding
