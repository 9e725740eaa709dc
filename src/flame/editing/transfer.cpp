#include "flame/editing/transfer.hpp"

#include "flame/editing/xforms.hpp"
#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/settings.hpp"
#include "flame/validate.hpp"
#include "flame/variation_names.hpp"
#include "util/error.hpp"

namespace kiln::editing {
namespace {

/// A program's own variation of the same name will do, if it has all of the parameters.
bool can_hold(SourceApp app, const Variation& variation) {
    const std::string name = lower_case(variation_name(variation, app));
    const auto meaning = variation_attribute(name, app);
    if (!meaning || !meaning->is_weight()) return false;
    for (std::size_t index = 0; meaning->type != variation.type && index < variation.parameters.size(); ++index) {
        const std::string suffix = lower_case(parameter_suffix(variation, index, app));
        if (suffix.empty() || !variation_attribute(name + suffix, app)) return false;
    }
    return true;
}

} // namespace

Flame converted(const Flame& flame, SourceApp app) {
    if (app == flame.info.app) return flame;
    if (app != SourceApp::jwildfire && (flame.layers.size() > 1 || flame.first_layer().final_xforms.size() > 1))
        throw make_error("only JWildfire's flames have several layers or final xforms");
    for (const Layer& layer : flame.layers) {
        for_each_xform(layer, [&](const Xform& xform) {
            for (const Variation& variation : xform.variations)
                if (!can_hold(app, variation))
                    throw make_error("{}'s flames cannot hold the variation {}", keyword(app),
                                     variation_name(variation, flame.info.app));
        });
    }
    Flame relabelled = flame;
    relabelled.info.app = app;
    Flame read = FlameFile::parse(to_xml(relabelled), "the converted flame").flame(0);
    if (const auto needs = read.unsupported(); needs.size() > flame.unsupported().size())
        throw make_error("Kiln does not support {} in {}'s flames", excerpt(needs.back().name), keyword(app));
    return read;
}

Xform converted(Xform xform, SourceApp from, SourceApp to) {
    if (dialect_of_files(from) == dialect_of_files(to) || xform.variations.empty()) return xform;
    Flame flame{.info = {.app = from}};
    flame.first_layer().xforms = {{.weight = 1, .variations = std::move(xform.variations)}};
    validate(flame);
    xform.variations = converted(flame, to).first_layer().xforms.at(0).variations;
    return xform;
}

std::string xforms_as_text(const Layer& layer, std::span<const std::size_t> xforms, SourceApp app) {
    Flame flame{.info = {.app = app}};
    Layer& copies = flame.first_layer();
    copies.palette = layer.palette;
    for_each_xform(layer, [&](const Xform& xform) { copies.xforms.push_back(xform); });
    rearrange(copies, xforms);
    for (Xform& xform : copies.xforms)
        if (xform.weight == 0) xform.weight = new_xform(layer).weight;
    if (xforms.size() == 1) copies.xforms.front().xaos.clear();
    return to_xml(flame);
}

std::vector<Xform> xforms_in_text(std::string_view text, SourceApp app) {
    if (text.find("<xform") == std::string_view::npos) throw make_error("the clipboard holds no xform");
    const bool is_bare = trimmed(text).starts_with("<xform");
    const std::string whole =
        is_bare ? fmt::format(R"(<flame version="{}">{}</flame>)", keyword(app), text) : std::string(text);
    const Flame source = FlameFile::parse(whole, "the clipboard").flame(0);
    if (const auto needs = source.unsupported(); !needs.empty())
        throw make_error("Kiln does not support {}", excerpt(needs.front().name));

    Flame flame{.info = {.app = source.info.app}};
    flame.first_layer().xforms = source.drawn_layers().at(0)->xforms;
    // The xaos of bare elements counts the xforms of a flame that is not there.
    for (Xform& xform : flame.first_layer().xforms)
        xform.xaos.resize(is_bare ? 0 : std::min(xform.xaos.size(), flame.first_layer().xforms.size()));
    return converted(flame, app).first_layer().xforms;
}

} // namespace kiln::editing
