#pragma once
// Adds, removes and reorders the flames of a file, and leaves the bytes round them alone.

#include "flame/io/file_texts.hpp"

#include <span>

namespace kiln {

/// A flame of the rearranged file.
struct PlacedFlame {
    std::optional<std::size_t> own_index; ///< Its index before, if it is one of the file's own flames.
    std::string_view xml;                 ///< Its element, in UTF-8.
};

/// The bytes of `text`, whose flames lie at `spans`, with `flames` in their place.
std::string rearranged_text(const FileText& text, std::span<const FlameSpan> spans,
                            std::span<const PlacedFlame> flames);

} // namespace kiln
