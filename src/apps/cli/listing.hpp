#pragma once
// What `kiln info` finds out about a file.

#include "apps/cli/inputs.hpp"
#include "render/checkpoint/manifest.hpp"

#include <set>

namespace kiln::cli {

struct ListedFlame {
    /// What is known of a flame that could be read.
    struct Contents {
        Size size;
        double quality = 0;
        int supersample = 1;
        std::string xforms; ///< Such as "5 xforms and a final one".
        Look look = Look::automatic;
        std::size_t motion_curves = 0;
        std::set<std::string> variations;
    };

    std::string name;
    std::optional<Contents> contents;
    std::vector<Unsupported> unsupported;
    std::vector<std::string> notes;
    std::string error; ///< Why even the rest of the flame, without what is unsupported, cannot be rendered.
};

struct ListedFile {
    std::string path;
    std::vector<ListedFlame> flames;
    std::optional<Manifest> checkpoint;
    std::string error; ///< Why the file could not be read.
};

ListedFile list_file(const Input& input);

} // namespace kiln::cli
