#include "apps/flam3/input.hpp"

#include "apps/flam3/environment.hpp"
#include "flame/animation/animation.hpp"
#include "flame/limits.hpp"
#include "flame/look.hpp"
#include "util/platform/files.hpp"

namespace kiln::flam3 {

FlameFile open_input() {
    if (const auto path = variable("in")) return FlameFile::open(*path);
    const std::string name = "standard input";
    return FlameFile::parse(read_stdin(name, limits::file_bytes), name);
}

Flame as_flam3(Flame flame) {
    if (!flame.drawn_layers().empty()) std::erase_if(flame.layers, [](const Layer& one) { return !one.is_drawn(); });
    Layer& layer = flame.first_layer();
    if (flame.layers.size() > 1 || layer.weight != 1 || layer.density < 1)
        throw InputError(flame.info.location, "flam3 has no layers; kiln render draws them");
    if (layer.final_xforms.size() > 1)
        throw InputError(layer.final_xforms[1].location, "flam3 allows one final xform; kiln render draws several");
    layer = {.xforms = std::move(layer.xforms),
             .final_xforms = std::move(layer.final_xforms),
             .palette = std::move(layer.palette),
             .palette_mode = layer.palette_mode};
    flame.info.new_linear |= flame.info.app == SourceApp::fractorium;
    flame.info.app = SourceApp::flam3;
    flame.info.version = "FLAM3-" + version();
    Palette& palette = layer.palette;
    const Palette given = std::exchange(palette, Layer().palette);
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = given.at(i * given.size() / palette.size());
    return flame;
}

std::vector<Flame> flames_of(const FlameFile& file) {
    std::vector<Flame> flames;
    flames.reserve(file.size());
    for (std::size_t index = 0; index < file.size(); ++index)
        flames.push_back(as_flam3(file.flame(index, ReadAs::flam3)));
    shorten_turns(flames);
    return flames;
}

} // namespace kiln::flam3
