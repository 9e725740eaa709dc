#include "flame/io/xml_scanner.hpp"

#include "flame/io/misspelling.hpp"
#include "flame/limits.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <optional>

namespace kiln {
namespace {

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80); }
bool continues_name(char c) { return starts_name(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == ':'; }

struct Tag {
    std::size_t begin, end;
    std::string name; ///< In lower case.
    bool opens, closes;
    std::vector<std::string_view> attribute_names;
};

/// Goes from tag to tag through any text, however broken.
class TagScanner {
public:
    explicit TagScanner(std::string_view text, std::size_t start = 0) : text_(text), at_(start) {}

    /// The next tag, which is valid until the next call; null at the end of the text.
    const Tag* next() {
        while ((at_ = text_.find('<', at_)) != not_found) {
            if (skip("<!--", "-->") || skip("<![CDATA[", "]]>")) continue;
            tag_.begin = at_++;
            tag_.opens = peek() != '/';
            if (!tag_.opens) ++at_;
            if (!starts_name(peek())) continue;
            const std::size_t name_begin = at_;
            while (continues_name(peek())) ++at_;
            tag_.name = lower_case(text_.substr(name_begin, at_ - name_begin));
            read_attributes();
            tag_.closes = !tag_.opens || text_[at_ - 1] == '/';
            if (peek() == '>') ++at_;
            tag_.end = at_;
            return &tag_;
        }
        return nullptr;
    }

private:
    char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    bool skip(std::string_view opening, std::string_view closing) {
        if (!text_.substr(at_).starts_with(opening)) return false;
        at_ = std::min(text_.find(closing, at_), text_.size());
        return true;
    }

    void read_attributes() {
        tag_.attribute_names.clear();
        for (std::size_t name_begin = at_; at_ < text_.size() && peek() != '>' && peek() != '<';) {
            if (text_[at_++] != '=') continue;
            tag_.attribute_names.push_back(trimmed(text_.substr(name_begin, at_ - 1 - name_begin)));
            at_ = std::min(text_.find_first_not_of(white_space, at_), text_.size());
            if (peek() == '"' || peek() == '\'') skip_value();
            name_begin = at_;
        }
    }

    void skip_value() {
        const std::size_t end = std::min(text_.find(peek(), at_ + 1), text_.size() - 1) + 1;
        // A lost quotation mark must not swallow the next flame.
        at_ += std::min(text_.substr(at_, end - at_).find("</flame>"), end - at_);
    }

    std::string_view text_;
    std::size_t at_;
    Tag tag_{};
};

/// Only a variation's parameter may have a space in its name; anything else with one is a broken attribute.
bool can_be_repaired(std::string_view name) {
    const std::size_t space = name.find(' ');
    const auto is_stray = [](unsigned char c) { return c < ' ' || c == '"' || c == '\'' || c == '&'; };
    return std::ranges::none_of(name, is_stray) && (space == not_found || name.find('_') < space);
}

/// Whether a <flame> tag is only part of a sentence, as in "paste from <flame> to </flame>" in a forum post.
bool is_a_mention(const Tag& tag, std::string_view text) {
    if (!tag.attribute_names.empty() || tag.closes) return false;
    const std::size_t next_tag = std::min(text.find('<', tag.end), text.size());
    const std::string_view words = trimmed(text.substr(tag.end, next_tag - tag.end));
    return !words.empty() && words.find("=\"") == not_found && !text.substr(next_tag).starts_with("<xform");
}

} // namespace

SourceText::SourceText(std::string text, std::string name) : text_(std::move(text)), name_(std::move(name)) {
    for (std::size_t i = 0; i < text_.size(); ++i)
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_ends_.push_back(i);
}

Location SourceText::locate(std::size_t offset) const {
    return {name_, int(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1};
}

std::vector<FlameSpan> find_flames(const SourceText& source) {
    std::vector<FlameSpan> spans;
    std::size_t depth = 0, depth_outside = 0;
    std::optional<Tag> misspelt_flame;
    const auto inside = [&] { return !spans.empty() && !spans.back().closed; };
    const auto start_span = [&](const Tag& tag) {
        if (spans.size() == limits::flames)
            throw InputError(source.locate(tag.begin), "more flames than the limit of {}", limits::flames);
        if (inside()) {
            spans.back().end = tag.begin;
            depth = depth_outside;
        }
        depth_outside = depth;
        spans.push_back({tag.begin, tag.end, source.text().size(), false});
        misspelt_flame.reset();
    };
    TagScanner scanner(source.text());
    while (const Tag* tag = scanner.next()) {
        const bool is_flame = tag->name == "flame" || tag->name == "jwf-flame";
        if (is_flame && tag->opens) {
            if (is_a_mention(*tag, source.text())) continue;
            start_span(*tag);
        } else if (tag->opens && !inside()) {
            if (tag->name == "xform" && misspelt_flame) start_span(*misspelt_flame);
            if (is_misspelling(tag->name, "flame")) misspelt_flame = *tag;
        }
        if (tag->opens && ++depth > limits::nesting)
            throw InputError(source.locate(tag->begin), "elements are nested deeper than the limit of {}",
                             limits::nesting);
        if (tag->closes && depth > 0) --depth;
        if (is_flame && tag->closes && inside()) {
            spans.back().end = tag->end;
            spans.back().closed = true;
            depth = depth_outside;
        }
    }
    return spans;
}

ElementRange element_at(std::string_view text, std::size_t begin) {
    ElementRange range{begin, text.size(), text.size(), text.size()};
    TagScanner scanner(text, begin);
    std::size_t depth = 0;
    while (const Tag* tag = scanner.next()) {
        if (depth == 0) range.start_tag_end = tag->end;
        if (tag->opens) ++depth;
        if (tag->closes && --depth == 0)
            return {begin, range.start_tag_end, tag->opens ? tag->end : tag->begin, tag->end};
    }
    return range;
}

std::string with_legal_names(std::string_view xml) {
    std::string legal(xml);
    TagScanner scanner(xml);
    while (const Tag* tag = scanner.next()) {
        if (!tag->name.ends_with("xform")) continue;
        for (const std::string_view name : tag->attribute_names) {
            if (!can_be_repaired(name)) continue;
            for (std::size_t i = 0; i < name.size(); ++i)
                if (!(i == 0 ? starts_name(name[i]) : continues_name(name[i])))
                    legal[name.data() - xml.data() + i] = '_';
        }
    }
    return legal;
}

} // namespace kiln
