#include "flame/editing/xforms.hpp"

#include "flame/editing/transfer.hpp"
#include "flame/io/palette_pack.hpp"
#include "flame/limits.hpp"
#include "flame/symmetry.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace kiln::editing {
namespace {

void drop_trailing_ones(std::vector<double>& row) {
    while (!row.empty() && row.back() == 1) row.pop_back();
}

} // namespace

Xform identity_xform() { return {.variations = {{.type = find_variation("linear")}}}; }

double total_weight(const Layer& layer) {
    double total = 0;
    for (const Xform& xform : layer.xforms) total += xform.weight;
    return total;
}

double xaos(const Layer& layer, std::size_t from, std::size_t to) {
    const std::vector<double>& row = layer.xforms.at(from).xaos;
    return to < row.size() ? row[to] : 1;
}

void set_xaos(Layer& layer, std::size_t from, std::size_t to, double factor) {
    if (factor == xaos(layer, from, to)) return;
    std::vector<double>& row = layer.xforms.at(from).xaos;
    row.resize(layer.xforms.size(), 1);
    row.at(to) = factor;
    drop_trailing_ones(row);
}

void rearrange(Layer& layer, std::span<const std::size_t> order) {
    std::vector<Xform> xforms;
    for (const std::size_t from : order) {
        std::vector<double>& row = xforms.emplace_back(layer.xforms.at(from)).xaos;
        if (row.empty()) continue;
        row.clear();
        for (const std::size_t to : order) row.push_back(xaos(layer, from, to));
        drop_trailing_ones(row);
    }
    layer.xforms = std::move(xforms);
}

Xform new_xform(const Layer& layer) {
    Xform xform = identity_xform();
    xform.weight = total_weight(layer) / double(layer.xforms.size());
    return xform;
}

void assign_xform(Xform& xform, Xform model) {
    model.weight = xform.weight;
    model.xaos = xform.xaos;
    if (xform.opacity == 0 || model.opacity == 0) model.opacity = xform.opacity;
    xform = std::move(model);
}

void append_final_xform(Flame& flame, std::size_t layer, Xform xform) {
    xform.colour_speed = xform.animate = 0;
    flame.layers.at(layer).final_xforms.push_back(std::move(xform));
    // Other programs allow one final xform, so the new one takes the place of one that is switched off.
    std::erase_if(flame.info.other_elements, [](const std::string& xml) {
        pugi::xml_document element;
        element.load_string(xml.c_str());
        return element.child("finalxform").attribute("enabled").as_double(1) == 0;
    });
}

void add_symmetry_xforms(Layer& layer, int kind) {
    if (std::abs(double(kind)) > limits::xforms)
        throw make_error("a symmetry of {} is past the limit of {} xforms", kind, limits::xforms);
    // Each copy is about as bright as the original only if it is as likely as all the other xforms together.
    const double weight = total_weight(layer);
    std::vector<Xform> copies = symmetry_xforms(kind);
    for (Xform& xform : copies) xform.weight = weight;
    append_xforms(layer, copies);
}

void make_solo(Layer& layer, std::size_t xform) {
    for (Xform& other : layer.xforms) other.opacity = 0;
    layer.xforms.at(xform).opacity = 1;
}

Flame empty_flame(SourceApp app) {
    Flame flame{.info = {.name = "Untitled"},
                .camera = {.width = 1920, .height = 1080, .scale = 400},
                .sampling = {.quality = 1000, .supersample = 2}};
    flame.first_layer().palette = own_palettes().front().palette;
    flame.tone.gamma = 2.5;
    return converted(flame, app);
}

Flame starting_flame() {
    Flame flame = empty_flame();
    Layer& layer = flame.first_layer();
    for (const Vec2<double> corner : {Vec2<double>{-0.5, 0.5}, {0.5, 0.5}, {0, -0.5}}) {
        Xform xform = identity_xform();
        xform.weight = 0.5;
        xform.affine = {0.5, 0, corner.x, 0, 0.5, corner.y};
        xform.colour = 0.5 * double(layer.xforms.size());
        layer.xforms.push_back(std::move(xform));
    }
    return flame;
}

} // namespace kiln::editing
