#pragma once

#include "image/writer.hpp"
#include "support/folders.hpp"
#include "util/platform/files.hpp"

namespace kiln::test {

/// The options that store a flame in a picture.
inline ImageOptions with_genome(const std::string& xml) { return {.comments = {{std::string(genome_keyword), xml}}}; }

/// The bytes that write_image() puts in a file of this name.
inline std::string picture_bytes(const std::string& name, const Image& image, const ImageOptions& options = {}) {
    const ScratchFolder folder;
    write_image(folder / name, image, options);
    return read_file(folder / name, 1 << 28);
}

} // namespace kiln::test
