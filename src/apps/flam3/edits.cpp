#include "apps/flam3/edits.hpp"

#include "apps/flam3/environment.hpp"
#include "apps/flam3/input.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <ctime>
#include <set>

namespace kiln::flam3 {
namespace {

std::string date() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    std::string text(64, '\0');
    text.resize(std::strftime(text.data(), text.size(), "%a %b %e %H:%M:%S %z %Y", localtime_r(&now, &local)));
    return text;
}

void add_parent(pugi::xml_node edit, const Parent& parent) {
    const pugi::xml_document history = edit_of(parent.flame());
    pugi::xml_node node = history.child("edit") ? edit.append_copy(history.child("edit")) : edit.append_child("edit");
    for (const char* name : {"filename", "index"}) node.remove_attribute(name);
    node.append_attribute("filename") = parent.input.path.filename().c_str();
    node.append_attribute("index") = parent.index;
}

/// Appends the comment as XML if it is well formed, and otherwise as plain text.
void add_comment(pugi::xml_node edit, const std::string& comment) {
    pugi::xml_document parsed;
    if (parsed.load_string(comment.c_str(), pugi::parse_default | pugi::parse_fragment))
        for (const pugi::xml_node part : parsed.children()) edit.append_copy(part);
    else
        edit.append_child(pugi::node_pcdata).set_value(comment.c_str());
}

} // namespace

InputFlames::InputFlames(std::filesystem::path file) : path(std::move(file)), flames(flames_of(FlameFile::open(path))) {
    constexpr std::size_t max_named = 20;
    std::set<std::string> named;
    for (const Flame& flame : flames)
        for (const auto& [where, name] : flame.unsupported())
            if (named.size() < max_named && named.insert(name).second)
                warn(where.prefix(
                    fmt::format("Kiln does not support {}, and frames that it blends lack it", excerpt(name))));
}

pugi::xml_document edit_of(const Flame& flame) {
    pugi::xml_document last;
    for (const std::string& element : flame.info.other_elements)
        if (pugi::xml_document parsed; parsed.load_string(element.c_str()) && parsed.child("edit")) last.reset(parsed);
    return last;
}

pugi::xml_document new_edit(const std::string& action, std::initializer_list<Parent> parents) {
    static const int sheep_generation = integer("sheep_gen", -1), sheep_id = integer("sheep_id", -1);
    pugi::xml_document document;
    pugi::xml_node edit = document.append_child("edit");
    edit.append_attribute("date") = date().c_str();
    for (const char* name : {"nick", "url", "id", "gen"})
        if (const auto value = variable(name)) edit.append_attribute(name) = value->c_str();
    edit.append_attribute("action") = action.c_str();
    if (sheep_generation > 0 && sheep_id > 0) {
        pugi::xml_node sheep = edit.append_child("sheep");
        sheep.append_attribute("generation") = sheep_generation;
        sheep.append_attribute("id") = sheep_id;
    }
    for (const Parent& parent : parents) add_parent(edit, parent);
    if (const auto comment = variable("comment")) add_comment(edit, *comment);
    return document;
}

std::string parents_of(const Flame& flame) {
    const pugi::xml_document history = edit_of(flame);
    const std::string_view action = history.child("edit").attribute("action").value();
    std::string lines;
    if (!action.starts_with("cross") && !action.starts_with("mutate")) return lines;
    for (const pugi::xml_node parent : history.child("edit").children("edit"))
        if (parent.attribute("gen") && parent.attribute("id"))
            lines += fmt::format("GEN={} ID={}\n", parent.attribute("gen").value(), parent.attribute("id").value());
    return lines;
}

} // namespace kiln::flam3
