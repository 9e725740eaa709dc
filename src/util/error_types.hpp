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

} // namespace kiln
