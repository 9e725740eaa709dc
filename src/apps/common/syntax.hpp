#pragma once
// Kiln converts options' values itself, because CLI11 reads 010 as 8 and accepts NaN as a number in any range.

#include "util/error.hpp"
#include "util/text.hpp"

#include <charconv>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace kiln::cli {

/// A mistake on the command line. The program shows the message and exits with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The texts that an option accepts, and how they become values.
template <class T> struct Syntax {
    std::string form;     ///< What the help shows: a placeholder in capitals, or choices such as "cuda|cpu".
    std::string expected; ///< The end of the error message that begins "--option must be".
    std::function<std::optional<T>(const std::string&)> read; ///< Returns nothing for a text that is not accepted.

    T parse(const std::string& option, const std::string& text) const {
        if (const std::optional<T> value = read(text)) return *value;
        throw make_error<UsageError>("{} must be {}, got \"{}\"", option, expected, excerpt(text));
    }
};

template <class T> std::optional<T> read_number(std::string_view text, T min, T max) {
    T value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool good = failure == std::errc() && end == text.data() + text.size() && value >= min && value <= max;
    return good ? std::optional(value) : std::nullopt;
}

/// Reads WxH into an aggregate of two ints.
template <class T> std::optional<T> read_size(std::string_view text, int min_width, int min_height, int max) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) return std::nullopt;
    const auto width = read_number(text.substr(0, cross), min_width, max);
    const auto height = read_number(text.substr(cross + 1), min_height, max);
    return width && height ? std::optional(T{*width, *height}) : std::nullopt;
}

template <class T> Syntax<T> number(std::string form, T min, T max) {
    return {std::move(form), fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", min, max),
            [=](const std::string& text) { return read_number(text, min, max); }};
}

template <class T> Syntax<T> positive(std::string form) {
    using Limits = std::numeric_limits<T>;
    Syntax<T> syntax = number<T>(std::move(form), Limits::is_integer ? 1 : Limits::min(), Limits::max());
    syntax.expected = Limits::is_integer ? "a whole number above 0" : "a number above 0";
    return syntax;
}

inline Syntax<std::string> any_text(std::string form) {
    return {std::move(form), "", [](const std::string& text) { return std::optional(text); }};
}

/// Accepts each of the names, in upper or lower case, for its value.
template <class T> Syntax<T> choice(const std::vector<std::pair<std::string_view, T>>& choices) {
    std::string form;
    for (const auto& [name, value] : choices) form += fmt::format("{}{}", form.empty() ? "" : "|", name);
    const std::vector<std::pair<std::string, T>> owned(choices.begin(), choices.end());
    return {form, "one of " + form, [owned](const std::string& text) -> std::optional<T> {
                for (const auto& [name, value] : owned)
                    if (name == lower_case(text)) return std::make_optional<T>(value);
                return std::nullopt;
            }};
}

/// Accepts the names of an enumeration's values, which are given in its order.
template <class Enum> Syntax<Enum> one_of(std::span<const std::string_view> names) {
    std::vector<std::pair<std::string_view, Enum>> choices;
    for (const std::string_view name : names) choices.emplace_back(name, Enum(choices.size()));
    return choice(choices);
}

/// Accepts the name_of() each value.
template <class Enum> Syntax<Enum> named(std::initializer_list<Enum> values) {
    std::vector<std::pair<std::string_view, Enum>> choices;
    for (const Enum value : values) choices.emplace_back(name_of(value), value);
    return choice(choices);
}

} // namespace kiln::cli
