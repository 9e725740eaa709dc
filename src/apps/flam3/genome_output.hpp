#pragma once

#include "apps/flam3/printer.hpp"
#include "apps/flam3/template.hpp"

namespace kiln::flam3 {

/// Prints flam3-genome's flames inside a root element. Nothing is printed before the first flame or close().
class GenomeOutput {
public:
    /// There is no root element if `root` is empty. Reads the variables template, offset, extras and noedits.
    explicit GenomeOutput(std::string root);

    void apply_template(Flame& flame) const;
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
    std::array<double, 2> offset_{}; ///< The shift of the camera's centre, in histogram cells.
};

} // namespace kiln::flam3
