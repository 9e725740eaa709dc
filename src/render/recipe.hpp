#pragma once
// What a picture records beside its flame, so that rendering the picture's file gives the same picture again.

#include "flame/io/read.hpp"
#include "render/studio.hpp"

#include <filesystem>

namespace kiln {

struct Recipe {
    Look look = Look::flam3;
    SampleOptions sampling; ///< Only the seed, the frame, the jitter and the precision.
    bool transparent = false;
    Depth depth = Depth::eight;
    bool ignore_unknown = false; ///< The flame was drawn without something that Kiln does not support.
};

/// Words such as "seed=5". `genome` is the flame's text, whose checksum lets even a JPEG tell which flame it shows.
std::string recipe_text(const Flame& flame, const RenderSettings& settings, std::string_view genome);

/// Nothing for a file that is no picture or has no recipe. Throws InputError if it is damaged.
std::optional<Recipe> recipe_in(std::string_view file_bytes, const std::string& name);

/// The same for an ordinary file. Nothing for a pipe, which could not be read a second time.
std::optional<Recipe> recipe_of_file(const std::filesystem::path& path);

} // namespace kiln
