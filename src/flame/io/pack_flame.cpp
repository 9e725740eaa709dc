#include "flame/io/pack_flame.hpp"

#include "flame/io/revise.hpp"
#include "flame/io/write.hpp"
#include "flame/validate.hpp"

namespace kiln {
namespace {

/// A flame from a picture may need rewriting to mean the same in a flame file, even if it is unedited.
bool differs_from_text(const PackFlame& flame) {
    return flame.flame || (flame.file.form() == FileForm::container && flame.file.size() == 1);
}

/// `text` holds the flames as their files spell them.
std::string with_edits(const std::string& text, std::span<const PackFlame> flames) {
    std::map<std::size_t, Flame> edited;
    for (std::size_t index = 0; index < flames.size(); ++index)
        if (differs_from_text(flames[index])) edited.emplace(index, flames[index].read());
    return FlameFile::parse(text, "the pack").with_flames(edited);
}

} // namespace

PackFlame::PackFlame(const Flame& made)
    : file(FlameFile::parse(to_xml(made), "new flame")), flame(std::make_shared<const Flame>(made)) {}

Flame PackFlame::read() const {
    Flame result = flame ? *flame : file.flame(index);
    validate(result);
    return result;
}

PackFlame PackFlame::with(Flame changed) const {
    PackFlame result = *this;
    result.flame = std::make_shared<const Flame>(std::move(changed));
    return result;
}

std::string PackFlame::xml() const { return revised(file.xml(index), "UTF-8", 0, read()) + '\n'; }

std::vector<PackFlame> flames_in(const FlameFile& file) {
    std::vector<PackFlame> flames;
    for (std::size_t index = 0; index < file.size(); ++index) flames.emplace_back(file, index);
    return flames;
}

std::string text_with(const FlameFile& file, std::span<const PackFlame> flames) {
    std::vector<std::pair<FlameFile, std::size_t>> sources;
    for (const PackFlame& flame : flames) sources.emplace_back(flame.file, flame.index);
    return with_edits(file.rearranged(sources), flames);
}

std::string pack_xml(std::span<const PackFlame> flames, const std::string& header) {
    std::string text = "<flames>\n" + header;
    for (const PackFlame& flame : flames) text.append(flame.file.xml(flame.index)) += '\n';
    return with_edits(text + "</flames>\n", flames);
}

} // namespace kiln
