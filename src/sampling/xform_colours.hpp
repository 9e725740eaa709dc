#pragma once
// What xforms do to the colours of a point, as numbers for their records.

#include "flame/look.hpp"
#include "sampling/kernel/xform.hpp"

#include <bit>
#include <vector>

namespace kiln {

/// Appends a struct of doubles to a record, and returns its offset.
template <class Numbers> u32 append(std::vector<double>& record, const Numbers& numbers) {
    constexpr std::size_t bytes = sizeof(Numbers);
    const auto values = std::bit_cast<std::array<double, bytes / sizeof(double)>>(numbers);
    const auto offset = u32(record.size());
    record.insert(record.end(), values.begin(), values.end());
    return offset;
}

/// The colour rules of one xform of a layer. Both must outlive this.
class XformColours {
public:
    XformColours(const Xform& xform, bool is_final, const Layer& layer, Look look);

    ColourType type() const { return type_; }
    /// What the xform does to the colour coordinate before its variations.
    Pull<double> coordinate() const;
    /// Whether the RGB that the xform leaves may be another than the palette's at the point's coordinate.
    bool leaves_palette(bool variations_write_coordinate) const;
    /// Whether nothing can read the coordinate that the xform's variations write.
    bool drops_coordinate() const {
        return type_ == ColourType::none && is_final_ && &xform_ == &layer_.final_xforms.back();
    }
    /// Appends the numbers that the features need beyond coordinate(), and notes them in the layout.
    void describe(const StepFeatures& features, std::vector<double>& record, XformLayout& layout) const;

private:
    const Xform& xform_;
    const Layer& layer_;
    Look look_;
    bool is_final_;
    ColourType type_;
    double colour_, speed_;
};

/// Appends an RgbPalette and its colours.
void append_palette(std::vector<double>& values, const Layer& layer, Look look);

} // namespace kiln
