#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace kiln {

/// A place in a file that the user gave us.
struct Location {
    std::string file;
    int line = 0; ///< From 1; 0 when the whole file is meant.

    /// "file:line: text", leaving out what is not known.
    std::string prefix(const std::string& text) const;
};

/// A failure whose message is fit to show to the user as it is.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A fault in the user's input.
class InputError : public Error {
public:
    template <class... Args>
    InputError(const Location& where, fmt::format_string<Args...> format, Args&&... args)
        : Error("{}", where.prefix(fmt::format(format, std::forward<Args>(args)...))) {}
};

/// The GPU has failed or has been lost. The input is not at fault, so the same work may succeed on the CPU.
class DeviceError : public Error {
public:
    using Error::Error;
};

} // namespace kiln
