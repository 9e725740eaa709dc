#include "util/error.hpp"

namespace kiln {

std::string Location::prefix(const std::string& text) const {
    if (file.empty()) return text;
    return line > 0 ? fmt::format("{}:{}: {}", file, line, text) : fmt::format("{}: {}", file, text);
}

} // namespace kiln
