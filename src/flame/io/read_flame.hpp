#pragma once
// Reads a parsed <flame> element and its parts into the model.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

namespace kiln {

/// The elements that a layer's parts were read from.
struct LayerElements {
    Element parent;              ///< The <layer>, or else the flame's own element.
    std::vector<Element> xforms; ///< One for each of the layer's xforms, so a <symmetry> may be here several times.
    std::vector<Element> final_xforms, palette;
};

struct FlameElements {
    std::vector<LayerElements> layers;
    std::vector<Element> others; ///< One for each of the flame's other_elements.
};

/// If `elements` is given, it receives the element of each part. Throws InputError.
Flame read_flame(const Element& element, ReadAs reading = ReadAs::written, FlameElements* elements = nullptr);

/// Reads the children of a flame's element into its layers and other_elements. The flame's settings must have been
/// read. Xforms that stand outside any <layer> make the first layer.
void read_layers(const Element& root, Flame& flame, ReadAs reading, FlameElements& elements);

/// Adds what each sub-flame needs to its xform's `unsupported`. `depth` counts the flames that hold this one.
void check_sub_flames(Flame& flame, int depth);

/// Reads the next xform of `layer`, without adding it.
Xform read_xform(const Element& element, const Layer& layer, Flame& flame, ReadAs reading);

/// Gathers a palette from <color>, <colors> and <palette> elements, in file order.
class PaletteReader {
public:
    explicit PaletteReader(SourceApp app) : app_(app) {}

    /// Returns false, and does nothing, if the element is not part of a palette.
    bool read(const Element& element);
    /// The palette so far. Entries that were never set are blended from their neighbours.
    Palette finish() const;

private:
    void read_colour(const Element& element);
    void read_hex(const Element& element, const Palette& colours);

    SourceApp app_;
    std::vector<std::optional<Rgba>> entries_ = std::vector<std::optional<Rgba>>(256);
};

/// Converts a channel from the files' scale of 0 to 255 to that of 0 to 1, times `alpha`. The text must be a number.
double read_channel(std::string_view text, double alpha = 1);

} // namespace kiln
