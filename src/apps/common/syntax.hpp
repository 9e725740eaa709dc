#pragma once
// How an option's text becomes a value. CLI11's own conversions take 010 for 8, and NaN for a number in any range.

#include "util/error.hpp"
#include "util/text.hpp"

#include <charconv>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

namespace kiln::cli {

/// A mistake on the command line. The program shows the message and exits with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

template <class T> struct Syntax {
    std::string form;     ///< For the help, such as "WxH".
    std::string expected; ///< Ends the sentence "--option must be".
    std::function<std::optional<T>(const std::string&)> read;
    std::vector<std::string> choices; ///< For the shell to complete.

    T parse(const std::string& option, const std::string& text) const {
        if (const std::optional<T> value = read(text)) return *value;
        throw make_error<UsageError>("{} must be {}, got \"{}\"", option, expected, excerpt(text));
    }
};

template <class T> std::optional<T> read_number(std::string_view text, T least, T most) {
    T value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool good = failure == std::errc() && end == text.data() + text.size() && value >= least && value <= most;
    return good ? std::optional(value) : std::nullopt;
}

/// Reads WxH into an aggregate of two ints.
template <class T> std::optional<T> read_size(std::string_view text, int min_width, int min_height, int most) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) return std::nullopt;
    const auto width = read_number(text.substr(0, cross), min_width, most);
    const auto height = read_number(text.substr(cross + 1), min_height, most);
    return width && height ? std::optional(T{*width, *height}) : std::nullopt;
}

template <class T> Syntax<T> number(std::string form, T least, T most) {
    return {std::move(form),
            fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", least, most),
            [=](const std::string& text) { return read_number(text, least, most); }};
}

template <class T> Syntax<T> positive(std::string form) {
    using Limits = std::numeric_limits<T>;
    Syntax<T> syntax = number<T>(std::move(form), Limits::is_integer ? 1 : Limits::min(), Limits::max());
    syntax.expected = Limits::is_integer ? "a whole number above 0" : "a number above 0";
    return syntax;
}

/// Takes the text as it is. The shell completes file names if the form is FILE, OUT or empty, and folders for FOLDER.
inline Syntax<std::string> any_text(std::string form) {
    return {std::move(form), "", [](const std::string& text) { return std::optional(text); }};
}

template <class T> Syntax<T> choice(const std::vector<std::pair<std::string_view, T>>& choices) {
    Syntax<T> syntax;
    std::vector<T> values;
    for (const auto& [name, value] : choices) {
        syntax.form += fmt::format("{}{}", values.empty() ? "" : "|", name);
        syntax.choices.emplace_back(name);
        values.push_back(value);
    }
    syntax.expected = "one of " + syntax.form;
    syntax.read = [names = syntax.choices, values](const std::string& text) -> std::optional<T> {
        for (std::size_t at = 0; at < names.size(); ++at)
            if (names[at] == lower_case(text)) return std::make_optional<T>(values[at]);
        return std::nullopt;
    };
    return syntax;
}

/// Those that have a name_of(), after "auto" for an unset value if `T` can be unset.
template <class T, class Enum> Syntax<T> named(std::initializer_list<Enum> values) {
    std::vector<std::pair<std::string_view, T>> choices;
    if constexpr (!std::is_same_v<T, Enum>) choices.emplace_back("auto", std::nullopt);
    for (const Enum value : values) choices.emplace_back(name_of(value), value);
    return choice(choices);
}

} // namespace kiln::cli
