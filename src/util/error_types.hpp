#pragma once

#include <stdexcept>
#include <string>

namespace kiln {

/// A place in a file that the user gave us.
struct Location {
    std::string file;
    int line = 0; ///< From 1; 0 when the whole file is meant.

    /// "file:line: text", leaving out what is not known.
    std::string prefix(const std::string& text) const;
};

/// Bad input, or a failed render or write. The message is fit to show, and names the file and line if there is one.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error(message) {}
};

/// The flame needs something that Kiln does not support, and RenderOptions::ignore_unknown would render the rest.
class UnsupportedError : public Error {
public:
    using Error::Error;
};

/// Thrown when an output would destroy other work. Each front end adds how its user can allow that, such as --force.
class WouldReplace : public Error {
public:
    using Error::Error;
};

} // namespace kiln
