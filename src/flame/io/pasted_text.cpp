#include "flame/io/pasted_text.hpp"

#include "flame/io/xml_scanner.hpp"
#include "util/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace kiln {
namespace {

using Replacement = std::pair<std::string_view, std::string_view>;

constexpr Replacement plain_characters[] = {{"\u00A0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "},
                                            {"\u2009", " "}, {"\u202F", " "}, {"\u3000", " "}, {"\u00AD", ""},
                                            {"\u200B", ""},  {"\u2060", ""},  {"\uFEFF", ""},  {"\u2010", "-"},
                                            {"\u2011", "-"}, {"\u2013", "-"}, {"\u2212", "-"}};

constexpr Replacement html_entities[] = {{"&nbsp;", " "},       {"&ldquo;", "\u201C"}, {"&rdquo;", "\u201D"},
                                         {"&Prime;", "\u2033"}, {"&minus;", "-"},      {"&ndash;", "-"}};

constexpr std::string_view curly_quotes[] = {"\u201C", "\u201D", "\u201E", "\u2033", "\u2018",
                                             "\u2019", "\u2032", "\u00AB", "\u00BB"};

std::string replaced(std::string_view text, std::span<const Replacement> replacements) {
    std::string result;
    while (!text.empty()) {
        const bool is_plain = (text.front() & 0x80) == 0 && text.front() != '&';
        const auto starts_text = [&](std::string_view from) { return text.starts_with(from); };
        const auto found =
            is_plain ? replacements.end() : std::ranges::find_if(replacements, starts_text, &Replacement::first);
        result += found == replacements.end() ? text.substr(0, 1) : found->second;
        text.remove_prefix(found == replacements.end() ? 1 : found->first.size());
    }
    return result;
}

std::size_t first_flame(std::string_view text) { return std::min(text.find("<flame "), text.find("<jwf-flame ")); }

bool unescape_html(std::string& text) {
    if (first_flame(text) != not_found ||
        (text.find("&lt;flame") == not_found && text.find("&lt;jwf-flame") == not_found))
        return false;
    // Any unescaped tags, such as <br>, belong to the web page, and are dropped.
    std::string content;
    bool in_tag = false;
    for (const char c : replaced(text, html_entities)) {
        in_tag |= c == '<';
        if (!in_tag || c == '\n') content += c;
        in_tag &= c != '>';
    }
    pugi::xml_document document;
    document.load_string(content.c_str(), pugi::parse_escapes | pugi::parse_fragment);
    text = document.first_child().value();
    return true;
}

bool remove_mail_quoting(std::string& text) {
    const std::size_t flame = first_flame(text);
    if (flame == not_found) return false;
    const std::size_t line = text.find_last_of("\r\n", flame) + 1;
    const std::size_t prefix_end = text.find_first_not_of("> \t", line);
    const auto depth = std::count(text.begin() + long(line), text.begin() + long(prefix_end), '>');
    if (depth == 0) return false;
    std::string unquoted;
    auto marks_left = depth;
    for (const char c : text) {
        if (c == '>' && marks_left > 0) {
            --marks_left;
            continue;
        }
        if (c != ' ' && c != '\t') marks_left = c == '\n' || c == '\r' ? depth : 0;
        unquoted += c;
    }
    text = std::move(unquoted);
    return true;
}

std::size_t curly_quote_size(std::string_view text) {
    const auto* found = std::ranges::find_if(curly_quotes, [&](std::string_view q) { return text.starts_with(q); });
    return found == std::end(curly_quotes) ? 0 : found->size();
}

/// Whether the text starts as it would after an attribute's value: with the end of a tag or with another attribute.
bool follows_a_value(std::string_view text) {
    const std::string ahead = replaced(text.substr(0, 100), plain_characters);
    const std::string_view next = trimmed(ahead);
    const std::size_t word_end = next.find_first_of(" =>");
    return next.starts_with("/>") || next.starts_with("?>") || next.starts_with('>') ||
           (next.data() != ahead.data() && word_end != not_found && next[word_end] == '=');
}

/// Copies XML, replacing typographic characters in its markup and numbers, but not in names, notes or comments.
class PunctuationRepair {
public:
    explicit PunctuationRepair(std::string_view text) : rest_(text) {}

    std::string run() && {
        result_ += take(rest_.find('<'));
        while (!rest_.empty()) {
            const bool is_palette = rest_.starts_with("<palette ") || rest_.starts_with("<palette\u00A0");
            if (rest_.starts_with("<!--"))
                result_ += take(rest_.find("-->"));
            else
                copy_tag();
            const std::string_view text = take(rest_.find('<'));
            result_ += is_palette ? replaced(text, plain_characters) : text;
        }
        return std::move(result_);
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void copy_tag() {
        result_ += take(1);
        while (true) {
            const std::string name = replaced(take(rest_.find_first_of("=<>")), plain_characters);
            result_ += name;
            if (!rest_.starts_with('=')) return;
            result_ += take(rest_.find_first_not_of(white_space, 1));
            copy_value(name.ends_with("name") || name.ends_with("nick") || name.ends_with("notes"));
        }
    }

    void copy_value(bool is_text) {
        if (rest_.starts_with('"') || rest_.starts_with('\'')) {
            const std::string_view quote = take(1);
            result_ += quote;
            copy_content(take(rest_.find(quote)), is_text);
            result_ += take(1);
        } else if (const std::size_t opening = curly_quote_size(rest_)) {
            take(opening);
            std::size_t end = 0, closing = 0;
            for (; end < rest_.size() && rest_[end] != '<'; ++end) {
                const std::size_t quote = rest_[end] == '"' ? 1 : curly_quote_size(rest_.substr(end));
                if (quote == 0 || !follows_a_value(rest_.substr(end + quote))) continue;
                closing = quote;
                break;
            }
            result_ += '"';
            copy_content(take(end), is_text);
            if (!take(closing).empty()) result_ += '"';
        }
    }

    void copy_content(std::string_view value, bool is_text) {
        const std::string plain = replaced(value, plain_characters);
        const bool is_numeric = !is_text && plain.find_first_not_of("0123456789abcdefABCDEF.+- \t\r\n") == not_found;
        result_ += is_numeric ? plain : value;
    }

    std::string_view rest_;
    std::string result_;
};

bool repair_punctuation(std::string& text) {
    const auto occurs = [&](std::string_view character) { return text.find(character, 1) != not_found; };
    if (std::ranges::none_of(curly_quotes, occurs) &&
        std::ranges::none_of(plain_characters, occurs, &Replacement::first))
        return false;
    std::string repaired = PunctuationRepair(text).run();
    text.swap(repaired);
    return text != repaired;
}

} // namespace

bool repair_pasted_text(std::string& text) {
    const bool was_escaped = unescape_html(text), was_quoted = remove_mail_quoting(text);
    return repair_punctuation(text) || was_escaped || was_quoted;
}

} // namespace kiln
