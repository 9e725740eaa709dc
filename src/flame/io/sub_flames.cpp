#include "flame/io/read_flame.hpp"
#include "flame/limits.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

namespace kiln {

Flame read_sub_flame(std::string_view xml, const Location& where, int depth) {
    if (depth > limits::sub_flame_depth)
        throw InputError(where, "sub-flames are nested deeper than the limit of {}", limits::sub_flame_depth);
    const SourceText source(to_utf8(xml), where.prefix("sub-flame"));
    const std::vector<FlameSpan> spans = find_flames(source);
    if (spans.empty()) throw InputError(where, "the sub-flame's text holds no <flame>");
    Flame flame = read_flame(XmlTree(source, spans[0].begin, spans[0].end).root(), ReadAs::sub_flame);
    check_sub_flames(flame, depth);
    bool moves = false;
    for_each_xform(flame.first_layer(), [&](const Xform& xform) { moves |= !xform.motion_curves.empty(); });
    if (moves) flame.info.unsupported.push_back({flame.info.location, "motion curves"});
    return flame;
}

void check_sub_flames(Flame& flame, int depth) {
    constexpr std::string_view remark = " (in a sub-flame)";
    for (Layer& layer : flame.layers) {
        for_each_xform(layer, [&](Xform& xform) {
            for (const Variation& variation : xform.variations) {
                for (const std::size_t index : flame_texts_of(variation)) {
                    const Flame inner = read_sub_flame(variation.texts[index], xform.location, depth + 1);
                    for (const auto& [where, name] : inner.unsupported())
                        xform.unsupported.push_back(
                            {xform.location, name.ends_with(remark) ? name : name + std::string(remark)});
                }
            }
        });
    }
}

} // namespace kiln
