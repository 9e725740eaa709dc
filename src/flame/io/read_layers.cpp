#include "flame/io/read_flame.hpp"
#include "flame/io/read_jwildfire.hpp"
#include "flame/io/read_values.hpp"
#include "flame/limits.hpp"
#include "flame/motion_curves.hpp"
#include "flame/symmetry.hpp"

#include <random>
#include <utility>

namespace kiln {
namespace {

class LayerReader {
public:
    LayerReader(Flame& flame, ReadAs reading, FlameElements& elements)
        : flame_(flame), reading_(reading), elements_(elements) {}

    void read(const Element& root) {
        elements_.layers = {{root}};
        read_children(root, 0);
        const Layer& outside = flame_.layers.front();
        if (flame_.layers.size() == 1 || !outside.xforms.empty() || !outside.final_xforms.empty()) return;
        flame_.layers.erase(flame_.layers.begin());
        elements_.layers.erase(elements_.layers.begin());
    }

private:
    void keep(const Element& element) {
        flame_.info.other_elements.push_back(element.xml());
        elements_.others.push_back(element);
    }

    void read_children(const Element& parent, std::size_t index) {
        check_loose_text(parent, flame_, reading_);
        PaletteReader palette(flame_.info.app);
        for (const Element& child : parent.children()) {
            const std::string key = child.key();
            if (key == "layer" && index == 0) {
                read_layer(child);
                continue;
            }
            Layer& layer = flame_.layers[index];
            LayerElements& elements = elements_.layers[index];
            if (key == "xform") {
                count_xforms(child, 1);
                layer.xforms.push_back(read_xform(child, layer, flame_, reading_));
            } else if (key == "finalxform") {
                read_final_xform(child, layer, elements);
            } else if (key == "symmetry") {
                read_symmetry(child, layer);
            } else if (palette.read(child)) {
                elements.palette.push_back(child);
            } else if (key == "layer") {
                throw InputError(child.location(), "a <layer> cannot be inside another");
            } else {
                keep(child);
                check_unread_element(child, flame_, reading_);
            }
            elements.xforms.resize(layer.xforms.size(), child);
        }
        flame_.layers[index].palette = palette.finish();
    }

    void read_layer(const Element& element) {
        if (flame_.layers.size() > limits::layers)
            throw InputError(element.location(), "more layers than the limit of {}", limits::layers);
        const std::size_t earlier = flame_.info.unsupported.size();
        elements_.layers.push_back({element});
        Layer& layer = flame_.layers.emplace_back();
        layer.location = element.location();
        std::vector<Field> fields = element.fields();
        std::erase_if(fields, [&](const Field& field) {
            bool is_read = false;
            visit_layer_settings(layer, SettingReader{field, field.key, flame_, is_read});
            return is_read;
        });
        Layer trial;
        layer.motion_curves =
            take_motion_curves(fields, [&](std::string_view name) { return apply_curve(trial, name, 1); });
        for (const Field& field : fields) layer.other_attributes.push_back(field.kept());
        check_unread_settings(fields, flame_, reading_);
        read_children(element, flame_.layers.size() - 1);
        layer.unsupported = take_unsupported(flame_, earlier);
    }

    void count_xforms(const Element& element, std::size_t count) {
        if ((xform_count_ += count) > limits::xforms)
            throw InputError(element.location(), "more xforms than the limit of {}", limits::xforms);
    }

    void read_final_xform(const Element& element, Layer& layer, LayerElements& elements) {
        const auto enabled = element.field("enabled");
        if (reading_ != ReadAs::flam3 && enabled && parse_number(enabled->value) == 0) return keep(element);
        if (layer.final_xforms.size() == limits::final_xforms)
            throw InputError(element.location(), "more final xforms than the limit of {}", limits::final_xforms);
        Xform xform = read_xform(element, layer, flame_, reading_);
        xform.weight = 0;
        xform.xaos.clear();
        layer.final_xforms.push_back(std::move(xform));
        elements.final_xforms.push_back(element);
    }

    void read_symmetry(const Element& element, Layer& layer) {
        if (flame_.info.app == SourceApp::fractorium || flame_.info.app == SourceApp::jwildfire) return;
        const auto field = element.field("kind");
        if (!field) throw InputError(element.location(), "<symmetry> needs a kind");
        int kind = field->integer();
        if (kind == 0) {
            // The choice is seeded by the name, so that the file always gives the same picture.
            std::seed_seq seed(flame_.info.name.begin(), flame_.info.name.end());
            kind = random_symmetry(std::mt19937(seed)());
        }
        count_xforms(element, kind > 0 ? kind - 1 : -kind);
        for (Xform& xform : symmetry_xforms(kind)) {
            xform.location = element.location();
            layer.xforms.push_back(std::move(xform));
        }
    }

    Flame& flame_;
    ReadAs reading_;
    FlameElements& elements_;
    std::size_t xform_count_ = 0;
};

} // namespace

void read_layers(const Element& root, Flame& flame, ReadAs reading, FlameElements& elements) {
    LayerReader(flame, reading, elements).read(root);
}

} // namespace kiln
