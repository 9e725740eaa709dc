#pragma once
// The <edit> element, which records how a flame was made and, in nested elements, how its parents were.

#include "flame/flame.hpp"

#include <pugixml.hpp>

#include <filesystem>
#include <initializer_list>

namespace kiln::flam3 {

/// The flames of one file. The constructor warns of anything in them that Kiln does not support.
struct InputFlames {
    explicit InputFlames(std::filesystem::path file);

    std::filesystem::path path;
    std::vector<Flame> flames;
};

struct Parent {
    const InputFlames& input;
    std::size_t index;

    const Flame& flame() const { return input.flames[index]; }
};

/// Returns the flame's last <edit> element, or an empty document if it has none.
pugi::xml_document edit_of(const Flame& flame);

/// Makes an <edit> element, which also records the variables nick, url, id, gen, sheep_gen, sheep_id and comment.
pugi::xml_document new_edit(const std::string& action, std::initializer_list<Parent> parents);

/// Returns a line "GEN=g ID=i" for each parent of a cross or a mutant. Parents without both numbers are left out.
std::string parents_of(const Flame& flame);

} // namespace kiln::flam3
