#include "sampling/shutter_tables.hpp"

#include "accumulation/tiled.hpp"

#include <algorithm>

namespace kiln {
namespace {

std::size_t slice_at(double place, std::size_t slices) { return std::size_t(place * double(slices)); }

} // namespace

ShutterTables::ShutterTables(const Flame& flame, Look look)
    : flame_(flame), look_(look),
      page_sums_(make_colour_table(flame, look).dithers, Palette(flame.first_layer().palette.size())),
      page_shares_(page_sums_.size()) {}

void ShutterTables::add(const Flame& moved, const ShutterSpan& span) {
    const double share = span.share;
    max_xforms_ = std::max(max_xforms_, moved.first_layer().xforms.size());
    for (std::size_t xform = 0; xform < moved.first_layer().xforms.size(); ++xform) {
        const std::optional<double> visibility = visibility_of(moved.first_layer().xforms[xform], look_);
        if (!visibility) continue;
        for (Slicing& slicing : slicings_) {
            std::vector<MeanVisibility>& slice = slicing[slice_at(span.middle, slicing.size())];
            slice.resize(max_xforms_);
            MeanVisibility& held = slice[xform];
            held.share += share;
            const double mean = held.mean.value_or(*visibility);
            held.mean = mean + (*visibility - mean) * share / held.share;
        }
    }

    palette_changes_ = palette_changes_ || moved.first_layer().palette != flame_.first_layer().palette;
    const std::size_t page = slice_at(span.middle, page_sums_.size());
    Palette& sums = page_sums_[page];
    const double stride =
        double(moved.first_layer().palette.size() - 1) / double(std::max(sums.size() - 1, std::size_t(1)));
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const Rgba colour =
            stride == 1 ? moved.first_layer().palette[i] : colour_at(moved.first_layer().palette, double(i) * stride);
        // Alpha is summed as its lack, so that opaque palettes stay exactly so.
        sums[i] = {sums[i].r + share * colour.r, sums[i].g + share * colour.g, sums[i].b + share * colour.b,
                   sums[i].a + share * (1 - colour.a)};
    }
    page_shares_[page] += share;
}

ShutterTables::Result ShutterTables::finish() const {
    std::vector<Palette> pages(palette_changes_ ? page_sums_.size() : 1, flame_.first_layer().palette);
    for (std::size_t page = 0; palette_changes_ && page < pages.size(); ++page)
        if (const double share = page_shares_[page]; share > 0)
            std::ranges::transform(page_sums_[page], pages[page].begin(), [share](const Rgba& sum) {
                return Rgba{sum.r / share, sum.g / share, sum.b / share, 1 - sum.a / share};
            });

    Result result{make_colour_table(flame_, look_, pages), {}, pages.size(), 0};
    for (const Slicing& slicing : slicings_) {
        std::vector<std::optional<double>> means(slicing.size() * max_xforms_);
        for (std::size_t slice = 0; slice < slicing.size(); ++slice)
            std::ranges::transform(slicing[slice], means.data() + slice * max_xforms_, &MeanVisibility::mean);
        result.weights = make_weight_table(means);
        result.slices = slicing.size();
        if (result.weights.weights.size() <= max_tiled_classes) break;
    }
    return result;
}

u32 ShutterTables::Result::colour_page(const ShutterSpan& span) const {
    return u32(slice_at(span.middle, pages) * colour_code_count / pages);
}

std::vector<u32> ShutterTables::Result::weight_classes(const ShutterSpan& span, std::size_t xform_count) const {
    const std::vector<u32>& all = weights.class_of_xform;
    const u32* first = all.data() + slice_at(span.middle, slices) * (all.size() / slices);
    return {first, first + xform_count};
}

} // namespace kiln
