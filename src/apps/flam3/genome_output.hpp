#pragma once

#include "apps/flam3/printer.hpp"
#include "apps/flam3/template.hpp"

namespace kiln::flam3 {

/// What flam3-genome prints: flames within a root element, which is opened with the first of them.
class GenomeOutput {
public:
    /// There is no root element if `root` is empty. Reads template, offset, extras and noedits.
    explicit GenomeOutput(std::string root);

    void apply_template(Flame& flame) const;
    /// The template and then the offset.
    void apply_template_and_offset(Flame& flame) const;

    void print(Flame flame, const pugi::xml_document& edit);
    void close();

private:
    void open();

    std::string root_;
    bool is_open_ = false;
    bool has_edits_;
    Printer printer_;
    std::optional<Template> template_;
    std::array<double, 2> offset_{}; ///< In cells.
};

/// Throws Error if standard output does not take it.
void print_out(std::string_view text);

} // namespace kiln::flam3
