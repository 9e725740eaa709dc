#pragma once
// The parts of FlameFile::flame.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

namespace kiln {

/// The elements that a flame's parts were read from.
struct FlameElements {
    std::vector<Element> xforms; ///< One for each of the flame's xforms, so a <symmetry> may be here several times.
    std::optional<Element> final_xform, layer;
    std::vector<Element> palette, others;
};

Flame read_flame(const Element& element, ReadAs reading = ReadAs::written, FlameElements* elements = nullptr);

/// Adds what it cannot honour to the flame's list, but does not add the xform.
Xform read_xform(const Element& element, Flame& flame, ReadAs reading);

/// Gathers a palette from <color>, <colors> and <palette> elements, in file order.
class PaletteReader {
public:
    explicit PaletteReader(SourceApp app) : app_(app) {}

    /// False if the element is of another kind.
    bool read(const Element& element);
    /// Entries that were never set are blended from their neighbours.
    Palette finish() const;

private:
    void read_colour(const Element& element);
    void read_hex(const Element& element, const Palette& colours);

    SourceApp app_;
    std::vector<std::optional<Rgba>> entries_ = std::vector<std::optional<Rgba>>(256);
};

/// A channel on the files' scale of 0 to 255, as one from 0 to 1 times `alpha`. The text must be a number.
double read_channel(std::string_view text, double alpha = 1);

} // namespace kiln
