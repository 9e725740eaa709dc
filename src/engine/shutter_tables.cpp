#include "engine/shutter_tables.hpp"

#include "engine/tiles.hpp"

#include <algorithm>

namespace kiln {
namespace {

std::size_t slice_at(double place, std::size_t slices) { return std::size_t(place * double(slices)); }

} // namespace

ShutterTables::ShutterTables(const Flame& flame, Look look, u64 orbit_count)
    : flame_(flame), look_(look), orbit_count_(double(orbit_count)),
      page_sums_(make_colour_table(flame, look).dithers, Palette(flame.palette.size())),
      page_shares_(page_sums_.size()) {}

void ShutterTables::add(const Flame& moved, u64 first_orbit, u64 orbit_count) {
    const double share = double(orbit_count) / orbit_count_;
    Seen& seen = seen_.emplace_back(Seen{double(first_orbit) / orbit_count_ + share / 2, share});
    for (const Xform& xform : moved.xforms) seen.visibilities.push_back(visibility_of(xform, look_));
    most_xforms_ = std::max(most_xforms_, moved.xforms.size());

    palette_changes_ = palette_changes_ || moved.palette != flame_.palette;
    const std::size_t page = slice_at(seen.place, page_sums_.size());
    Palette& sums = page_sums_[page];
    const double stride = double(moved.palette.size() - 1) / double(std::max(sums.size() - 1, std::size_t(1)));
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const Rgba colour = stride == 1 ? moved.palette[i] : colour_at(moved.palette, double(i) * stride);
        // Alpha is summed as its lack, so that opaque palettes stay exactly so.
        sums[i] = {sums[i].r + share * colour.r, sums[i].g + share * colour.g, sums[i].b + share * colour.b,
                   sums[i].a + share * (1 - colour.a)};
    }
    page_shares_[page] += share;
}

ShutterTables::Result ShutterTables::finish() const {
    std::vector<Palette> pages(palette_changes_ ? page_sums_.size() : 1, flame_.palette);
    for (std::size_t page = 0; palette_changes_ && page < pages.size(); ++page)
        if (const double share = page_shares_[page]; share > 0)
            std::ranges::transform(page_sums_[page], pages[page].begin(), [share](const Rgba& sum) {
                return Rgba{sum.r / share, sum.g / share, sum.b / share, 1 - sum.a / share};
            });

    Result result{make_colour_table(flame_, look_, pages)};
    for (const Seen& seen : seen_)
        result.colour_pages.push_back(u32(slice_at(seen.place, pages.size()) * colour_code_count / pages.size()));
    // Fewer slices are better than losing the tiled mode, up to a point.
    for (const u32 slices : {16, 8, 4}) {
        sort_into_classes(result, slices);
        if (result.weights.weights.size() <= most_tiled_classes) break;
    }
    return result;
}

void ShutterTables::sort_into_classes(Result& result, u32 slices) const {
    std::vector<std::optional<double>> means(slices * most_xforms_);
    std::vector<double> shares(means.size());
    for (const Seen& seen : seen_) {
        for (std::size_t at = slice_at(seen.place, slices) * most_xforms_; const auto& visibility : seen.visibilities) {
            if (visibility) {
                shares[at] += seen.share;
                const double mean = means[at].value_or(*visibility);
                means[at] = mean + (*visibility - mean) * seen.share / shares[at];
            }
            ++at;
        }
    }
    result.weights = make_weight_table(means);
    result.classes.clear();
    for (const Seen& seen : seen_) {
        const u32* first = result.weights.class_of_xform.data() + slice_at(seen.place, slices) * most_xforms_;
        result.classes.emplace_back(first, first + seen.visibilities.size());
    }
}

} // namespace kiln
