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

/// A file's text in UTF-8.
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

/// Offsets into a SourceText.
struct FlameSpan {
    std::size_t begin, start_tag_end, end;
    bool closed; ///< Otherwise it runs up to the next flame or the end of the file.
};

/// An element with a name such as `flmae` and with xforms in it gets a span too, so that its fault is reported.
std::vector<FlameSpan> find_flames(const SourceText& source);

/// Offsets into a text. An element such as `<a/>` has all three of its ends at one place.
struct ElementRange {
    std::size_t begin, start_tag_end, content_end, end;
};

/// The element, which must be well-formed, whose `<` is at `begin`.
ElementRange element_at(std::string_view text, std::size_t begin);

/// JWildfire writes attribute names such as `bubble#1#` and `sunvoroni_color mode`. The result has `_` for each
/// character that XML forbids in them, so offsets stay as they were.
std::string with_legal_names(std::string_view xml);

} // namespace kiln
