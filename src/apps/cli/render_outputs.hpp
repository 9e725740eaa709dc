#pragma once
// Which pictures `kiln render` is to write, and under which names.

#include "apps/cli/json.hpp"
#include "apps/cli/render_options.hpp"

namespace kiln::cli {

struct PictureList {
    struct Entry {
        FlameFile file;
        RenderRecord record;
    };

    std::vector<Entry> pictures;
    // Where many files are rendered, these have been reported and left out.
    std::size_t bad_files = 0, refused_pictures = 0;
};

/// Reads the inputs, makes the output's folders, and checks that each output may be written.
PictureList list_pictures(const RenderArguments& arguments);

} // namespace kiln::cli
