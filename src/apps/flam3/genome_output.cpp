#include "apps/flam3/genome_output.hpp"

#include "apps/common/console.hpp"
#include "apps/flam3/environment.hpp"
#include "flame/io/xml_tree.hpp"
#include "util/text.hpp"

namespace kiln::flam3 {

GenomeOutput::GenomeOutput(std::string root)
    : root_(std::move(root)), has_edits_(!variable("noedits")), printer_(variable("extras").value_or("")) {
    if (const auto path = variable("template")) template_.emplace(*path);
    if (const auto offset = variable("offset")) {
        const std::size_t colon = offset->find(':');
        const auto x = parse_number(offset->substr(0, colon)), y = parse_number(offset->substr(colon + 1));
        if (colon == std::string::npos || !x || !y)
            throw make_error("offset must be X:Y, got \"{}\"", excerpt(*offset));
        offset_ = {*x, *y};
    }
}

void GenomeOutput::apply_template(Flame& flame) const {
    if (template_) template_->apply(flame);
}

void GenomeOutput::apply_template_and_offset(Flame& flame) const {
    apply_template(flame);
    for (const int axis : {0, 1})
        if (offset_[axis] != 0)
            flame.camera.centre[axis] += offset_[axis] / (flame.camera.scale * flame.sampling.supersample);
}

void GenomeOutput::print(Flame flame, const pugi::xml_document& edit) {
    open();
    cli::write_stdout(printer_(std::move(flame), has_edits_ ? edit.document_element() : pugi::xml_node()));
}

void GenomeOutput::close() {
    open();
    if (!root_.empty()) cli::write_stdout(fmt::format("</{}>\n", root_));
}

void GenomeOutput::open() {
    if (!std::exchange(is_open_, true) && !root_.empty())
        cli::write_stdout(fmt::format("<{} version=\"FLAM3-{}\">\n", root_, version()));
}

} // namespace kiln::flam3
