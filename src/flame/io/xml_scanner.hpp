#pragma once
// Flame files are often not well-formed XML. This finds each flame's text, so that the XML parser can take one at a
// time and a fault stays inside its flame.

#include "util/error.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

inline constexpr std::size_t not_found = std::string_view::npos;

/// A file's text in UTF-8, which can give the line of any offset.
class SourceText {
public:
    SourceText(std::string text, std::string name);

    std::string_view text() const { return text_; }
    const std::string& name() const { return name_; }
    Location locate(std::size_t offset) const;

private:
    std::string text_, name_;
    std::vector<std::uint32_t> line_ends_;
};

/// Where one flame's element lies in a SourceText, as offsets.
struct FlameSpan {
    std::size_t begin, start_tag_end, end;
    bool closed; ///< Whether it has an end tag. If not, it runs up to the next flame or the end of the file.
};

/// Finds each flame. A misspelt one, such as <flmae> with xforms in it, gets a span too, so that its fault is reported.
std::vector<FlameSpan> find_flames(const SourceText& source);

/// Where an element lies in a text, as offsets. An element such as `<a/>` has all three of its ends at one place.
struct ElementRange {
    std::size_t begin, start_tag_end, content_end, end;
};

/// The range of the element whose `<` is at `begin`. The element must be well-formed.
ElementRange element_at(std::string_view text, std::size_t begin);

/// JWildfire writes attribute names such as `bubble#1#` and `sunvoroni_color mode`. The result has `_` for each
/// character that XML forbids in them, so offsets stay as they were.
std::string with_legal_names(std::string_view xml);

} // namespace kiln
