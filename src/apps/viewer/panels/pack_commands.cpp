// The commands on a pack's marked flames that need more than one call.

#include "apps/viewer/document/pack_edits.hpp"
#include "apps/viewer/panels/panels.hpp"
#include "util/text.hpp"

#include <imgui_stdlib.h>

namespace kiln::viewer {
namespace {

struct RenameForm {
    std::string name;
};

void draw_rename(Ui& ui) {
    DocumentController& pack = ui.state.active_pack();
    const std::size_t index = pack.document().marked().front();
    std::string& name = ui.local<RenameForm>().name;
    if (ImGui::IsWindowAppearing()) {
        name = pack.document().at(index).name();
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered =
        ImGui::InputText("##name", &name, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
    const std::optional<bool> answer = dialog_buttons("Rename");
    if (entered || answer) ui.dialog = nullptr;
    if (!entered && answer != true) return;
    ui.state.with_pack(pack, [&](Document& document) {
        document.select(index);
        document.editor().edit("Rename", [&](Flame& flame) { flame.info.name = trimmed(name); });
        document.editor().finish_step();
    });
}

} // namespace

const Dialog rename_dialog{"Rename the flame", 420, draw_rename};

void copy_flames(Ui& ui) {
    const std::vector<PackFlame> flames = ui.state.active_pack().document().marked_flames();
    try {
        ImGui::SetClipboardText((flames.size() == 1 ? flames[0].xml() : pack_xml(flames)).c_str());
        ui.state.messages.notify(flames.size() == 1 ? "Copied the flame as XML"
                                                    : fmt::format("Copied {} flames as XML", flames.size()));
    } catch (const Error& error) {
        ui.state.messages.error = error.what();
    }
}

void paste_flames(Ui& ui) {
    const char* pasted = ImGui::GetClipboardText();
    ui.state.with_pack(ui.state.active_pack(), [&](Document& document) {
        const std::vector<PackFlame> flames = flames_in(FlameFile::parse(pasted ? pasted : "", "pasted text"));
        // A broken flame is refused while its text is still at hand to be mended.
        for (const PackFlame& flame : flames) flame.read();
        add_flames(document, "Paste flames", flames);
    });
}

void copy_to_other_pack(Ui& ui) {
    ViewerState& state = ui.state;
    if (!state.has_second_pack()) {
        ui.dialog = &open_second_dialog;
        return;
    }
    const DocumentController& from = state.active_pack();
    state.with_pack(&from == &state.documents ? state.second_pack : state.documents, [&](Document& document) {
        insert_flames(document, "Add flames", document.size(), from.document().marked_flames());
    });
}

} // namespace kiln::viewer
