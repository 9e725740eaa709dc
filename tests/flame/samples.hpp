#pragma once

#include "flame/read.hpp"

#include <gmock/gmock.h>

namespace kiln::test {

inline const std::string plain_xform = R"(<xform weight="1" linear="1"/>)";

/// The children start on line 2.
inline std::string flame_xml(std::string_view attributes, std::string_view children = plain_xform) {
    return fmt::format("<flame {}>\n{}\n</flame>\n", attributes, children);
}

inline FlameFile parse(std::string_view text) { return FlameFile::parse(text, "a.flame"); }

inline Flame flame_with(std::string_view attributes, std::string_view children = plain_xform) {
    return parse(flame_xml(attributes, children)).flame(0);
}

/// The message of the InputError that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

} // namespace kiln::test
