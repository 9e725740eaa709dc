#pragma once
// A recipe is what a picture records beside its flame, so that rendering the picture's file gives the picture again.

#include "render/interface/options.hpp"

namespace kiln {

/// Words such as "seed=5". `genome` is the flame's text, whose checksum lets even a JPEG tell which flame it shows.
std::string recipe_text(const Flame& flame, const RenderOptions& options, std::string_view genome);

/// The look, seed, frame, jitter, precision, depth, `transparent` and `ignore_unknown` of the picture that the flame
/// was read from, if it has a recipe. Throws InputError if that is damaged.
std::optional<RenderOptions> recipe_of(const Flame& flame);

/// Takes from the recipe what the options leave at its default, except for the depth and the transparency.
RenderOptions with_recipe(RenderOptions options, const RenderOptions& recipe);

} // namespace kiln
