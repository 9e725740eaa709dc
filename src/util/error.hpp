#pragma once
// Errors with formatted messages. The types that the library's users see are apart, since they must not need fmt.

#include "util/error_types.hpp"

#include <fmt/format.h>

#include <utility>

namespace kiln {

template <class Kind = Error, class... Args> Kind make_error(fmt::format_string<Args...> format, Args&&... args) {
    return Kind(fmt::format(format, std::forward<Args>(args)...));
}

/// A fault in the user's input.
class InputError : public Error {
public:
    template <class... Args>
    InputError(const Location& where, fmt::format_string<Args...> format, Args&&... args)
        : Error(where.prefix(fmt::format(format, std::forward<Args>(args)...))) {}
};

/// The GPU has failed or has been lost. The input is not at fault, so the same work may succeed on the CPU.
class DeviceError : public Error {
public:
    using Error::Error;
};

} // namespace kiln
