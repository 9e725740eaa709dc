#include "flame/advice.hpp"

#include "flame/palette.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {

std::vector<Warning> advice(const Flame& flame, Chosen chosen) {
    constexpr int max_preview_side = 320, suggested_side = 1920;
    constexpr double max_preview_quality = 50, suggested_quality = 1000;
    const Location& where = flame.info.location;
    const int width = flame.width(), height = flame.height(), longer = std::max(width, height);

    std::vector<Warning> warnings;
    if (!chosen.size && longer <= max_preview_side && std::min(width, height) > 0)
        warnings.push_back({Warning::Kind::preview_size, where,
                            fmt::format("the saved size, {}x{}, is a preview setting", width, height),
                            fmt::format("{}x{}", width * suggested_side / longer, height * suggested_side / longer)});
    // Zoom is left out, since it raises the number of samples only to make up for those that miss the frame.
    if (!chosen.quality && flame.sampling.quality <= max_preview_quality)
        warnings.push_back({Warning::Kind::preview_quality, where,
                            fmt::format("the saved quality, {}, is a preview setting", flame.sampling.quality),
                            fmt::format("{}", suggested_quality)});
    if (std::ranges::all_of(flame.layers, [](const Layer& layer) { return is_absent(layer.palette); }))
        warnings.push_back(
            {.location = where, .message = "the flame has no palette, so the picture shows only its background"});
    return warnings;
}

std::string summary_of_xforms(const Flame& flame) {
    const std::vector<const Layer*> layers = flame.drawn_layers();
    std::size_t xforms = 0, finals = 0;
    for (const Layer* layer : layers) {
        xforms += layer->xforms.size();
        finals += layer->final_xforms.size();
    }
    std::string text = fmt::format("{} xform{}", xforms, xforms == 1 ? "" : "s");
    if (finals > 0) text += finals == 1 ? " and a final one" : fmt::format(" and {} final ones", finals);
    if (layers.size() > 1) text += fmt::format(" in {} layers", layers.size());
    return text;
}

} // namespace kiln
