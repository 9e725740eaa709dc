#pragma once
// The <edit> element: a flame's family tree.

#include "flame/flame.hpp"

#include <pugixml.hpp>

#include <filesystem>
#include <initializer_list>

namespace kiln::flam3 {

/// The flames of one file. Reading them warns of what Kiln does not support.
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

/// The flame's last <edit>; empty if it has none.
pugi::xml_document edit_of(const Flame& flame);

/// Signed with nick, url, id, gen, sheep_gen, sheep_id and comment.
pugi::xml_document new_edit(const std::string& action, std::initializer_list<Parent> parents);

/// A line "GEN=g ID=i" for each parent of a cross or a mutant that has them.
std::string parents_of(const Flame& flame);

} // namespace kiln::flam3
