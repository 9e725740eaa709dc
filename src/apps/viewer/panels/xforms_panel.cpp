#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/transfer.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kiln::viewer {
namespace {

using editing::Editor;

constexpr float xform_button_height = 28;
constexpr std::size_t xform_buttons_in_a_row = 8, max_xform_button_rows = 3;

std::string summary_of(const Xform& xform, SourceApp app) {
    std::string names;
    for (const Variation& variation : xform.variations)
        if (variation.weight != 0) names += (names.empty() ? "" : ", ") + variation_name(variation, app);
    return (xform.name.empty() ? "" : excerpt(xform.name) + ": ") + (names.empty() ? "No variations" : names);
}

/// Ctrl adds an xform to the selection or takes it out, and Shift selects all from the selected xform up to it.
void select_clicked(Editor& editor, std::size_t xform) {
    std::vector<std::size_t> selection{xform};
    if (ImGui::GetIO().KeyCtrl) {
        selection = editor.selection();
        if (std::erase(selection, xform) == 0) selection.push_back(xform);
    }
    while (ImGui::GetIO().KeyShift && !selection.empty() && selection.back() != editor.selected())
        selection.push_back(selection.back() < editor.selected() ? selection.back() + 1 : selection.back() - 1);
    editor.select_several(selection);
}

void draw_xform_button(ViewerState& state, std::size_t xform, bool is_in_selection, float width) {
    const Editor& editor = state.editor();
    const std::string label = label_of_xform(editor.layer(), xform);
    if (ImGui::InvisibleButton(label.c_str(), {width, px(xform_button_height)}))
        state.with_editor([&](Editor& edited) { select_clicked(edited, xform); });
    name_item("xform " + label);
    if (!ImGui::IsItemVisible()) return;

    const bool selected = xform == editor.selected(),
               hidden = editing::xform_at(editor.shown()->layers[editor.layer_index()], xform).opacity == 0;
    const ImU32 tint = colour_of_xform(editor.layer(), xform);
    const ImVec2 corner = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end,
                       faded(tint, is_in_selection          ? 255
                                   : ImGui::IsItemHovered() ? 80
                                   : hidden                 ? 0
                                                            : 40),
                       px(6));
    if (is_in_selection && !selected) list.AddRectFilled(corner, end, faded(IM_COL32_BLACK, 80), px(6));
    if (hidden) list.AddRect(corner, end, faded(tint, 90), px(6));
    text_at(corner + ImVec2(std::round((width - width_of(label, Font::strong)) / 2), px(6)), label, Font::strong,
            is_in_selection ? IM_COL32(16, 16, 20, 255) : tint);
    if (ImGui::IsItemHovered())
        tooltip(summary_of(editing::xform_at(editor.layer(), xform), state.flame().info.app) +
                "\nCtrl+click or Shift+click selects several.");

    if (xform >= editor.layer().xforms.size()) return;
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload("xform", &xform, sizeof xform);
        text("Move xform " + label);
        ImGui::EndDragDropSource();
    }
    if (ImGui::BeginDragDropTarget()) {
        if (const ImGuiPayload* from = ImGui::AcceptDragDropPayload("xform"))
            state.with_editor(
                [&](Editor& edited) { edited.move_xform(*static_cast<const std::size_t*>(from->Data), xform); });
        ImGui::EndDragDropTarget();
    }
}

bool menu_item(const char* label, const char* keys, const char* help, bool enabled = true) {
    const bool clicked = ImGui::MenuItem(label, keys, false, enabled);
    name_item(label);
    tooltip(help);
    return clicked;
}

void draw_add_menu(ViewerState& state) {
    if (menu_item("Xform", "Insert", "")) state.with_editor(&Editor::add_xform);
    if (menu_item("Linked xform", "",
                  "One that always, and only, comes after the selected xform, and is drawn in its place.",
                  !state.editor().final_is_selected()))
        state.with_editor(&Editor::add_linked_xform);
    if (menu_item("Final xform", "", "Bends the whole picture, like a lens.", state.editor().can_add_final_xform()))
        state.with_editor(&Editor::add_final_xform);
}

/// Throws Error if the clipboard holds no xform that the flame can take.
std::vector<Xform> xforms_on_clipboard(const Editor& editor) {
    const char* text = ImGui::GetClipboardText();
    return editing::xforms_in_text(text ? text : "", editor.flame()->info.app);
}

void draw_more_menu(Ui& ui) {
    ViewerState& state = ui.state;
    const editing::AffineSlot slot = edited_slot(ui);
    if (menu_item("Copy xforms", "Ctrl+Shift+C", "")) copy_xforms(ui);
    if (menu_item("Paste xforms", "Ctrl+Shift+V", "Adds them to this flame.")) paste_xforms(ui);
    state.with_editor([&](Editor& editor) {
        if (!menu_item("Paste over", "", "The selected xforms keep their weights and their xaos.")) return;
        const Xform model = xforms_on_clipboard(editor).front();
        editor.edit_selection("Paste xform", [&](Xform& xform) { editing::assign_xform(xform, model); });
    });
    ImGui::Separator();
    if (menu_item("Copy the affine", "", "The one whose numbers are shown.")) {
        Layer carrier{.xforms = {editing::new_xform(state.layer())}};
        carrier.xforms[0].affine = slot.of(state.editor().xform());
        ImGui::SetClipboardText(
            editing::xforms_as_text(carrier, std::array<std::size_t, 1>{}, SourceApp::flam3).c_str());
    }
    state.with_editor([&](Editor& editor) {
        if (!menu_item("Paste the affine", "", "From a copied affine or xform, into the one whose numbers are shown."))
            return;
        const Affine<double> affine = xforms_on_clipboard(editor).front().affine;
        editor.edit_selection("Paste affine", [&](Xform& xform) { slot.of(xform) = affine; });
    });
    ImGui::Separator();
    state.with_editor([&](Editor& editor) {
        if (menu_item("Select all", "", "All but the final xforms.")) {
            std::vector<std::size_t> all(editor.layer().xforms.size());
            std::iota(all.rbegin(), all.rend(), 0);
            editor.select_several(all);
        }
        if (menu_item("Reset xforms", "", "They become linear, and keep their weights, colours and xaos.")) {
            editor.edit_selection("Reset xform", [](Xform& xform) {
                xform.variations = editing::identity_xform().variations;
                xform.affine = xform.post = {};
                xform.affine3d = xform.post3d = {};
            });
        }
    });
}

void draw_actions(Ui& ui) {
    ViewerState& state = ui.state;
    const Editor& editor = state.editor();
    const std::size_t index = editor.selected(), count = editor.layer().xforms.size();
    const bool is_final = editor.final_is_selected(), is_solo = editor.solo() == index;
    const ImVec2 below = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetFrameHeight());
    const auto clicked =
        button_row({{"Add", ""},
                    {"Duplicate", "With its xaos."},
                    {"Delete", "", is_final || count > 1},
                    {"Solo", "Draws only this xform's points. It is not saved or exported.", !is_final, is_solo},
                    {"←", "Move it earlier, or drag its number.", !is_final && index > 0},
                    {"→", "Move it later, or drag its number.", index + 1 < count},
                    {"More", "Copy, paste, select all and reset."}});
    if (begin_menu("add", clicked == 0, below)) {
        draw_add_menu(state);
        end_menu();
    }
    if (clicked == 1) state.with_editor(&Editor::duplicate_xform);
    if (clicked == 2) state.with_editor(&Editor::delete_xform);
    if (clicked == 3)
        state.with_editor([&](Editor& edited) { edited.set_solo(is_solo ? std::nullopt : std::optional(index)); });
    if (clicked == 4) state.with_editor([&](Editor& edited) { edited.move_xform(index, index - 1); });
    if (clicked == 5) state.with_editor([&](Editor& edited) { edited.move_xform(index, index + 1); });
    if (begin_menu("more", clicked == 6, below)) {
        draw_more_menu(ui);
        end_menu();
    }
}

void draw_name(Ui& ui) {
    const Editor& editor = ui.state.editor();
    if (const std::size_t count = editor.selection().size(); count > 1) {
        paragraph(fmt::format("{} are selected. Typed affines and variations go only to xform {}.", count,
                              label_of_xform(editor.layer(), editor.selected())));
    } else if (std::string name = editor.xform().name; text_field("Xform name", name, "None")) {
        edit_xform(ui, "Name the xform", [&](Xform& xform) { xform.name = name; });
    }
}

void draw_symmetry(Ui& ui) {
    struct Form {
        int step = 3;
    };
    constexpr int max_order = 24;
    int& step = ui.local<Form>().step;
    step_slider("Copies", step, max_order, std::to_string(step + 1), "Round the origin.");
    if (const auto clicked = button_row({{"Add rotation", "Adds an xform for each further copy.", step > 0},
                                         {"Add with mirror", "The same, and one that mirrors left and right."}}))
        ui.state.with_editor([&](Editor& editor) { editor.add_symmetry(*clicked == 0 ? step + 1 : -step - 1); });
}

void draw_xforms_panel(Ui& ui) {
    draw_xform_buttons(ui.state);
    draw_actions(ui);
    // A number that is being typed must not carry over to another xform. Headings stay folded from one to the next.
    const auto draw_for_xform = [&](const auto& draw) {
        const Editor& editor = ui.state.editor();
        ImGui::PushID(
            fmt::format("{} {} {}", ui.state.document().index(), editor.layer_index(), editor.selected()).c_str());
        draw(ui);
        ImGui::PopID();
    };
    draw_curve_note(ui.state, ui.state.editor().xform().motion_curves);
    if (section("Weight and colour")) {
        draw_for_xform(draw_name);
        draw_for_xform([](Ui& same) { draw_controls(same, editing::ControlGroup::xform); });
    }
    if (section("Triangle")) draw_for_xform(draw_transform);
    ui.local<CanvasOptions>().pivot.reset();
    if (section("Rotate, move, scale and flip", false)) draw_steps(ui);
    if (section("Variations")) draw_for_xform(draw_variations);
    draw_control_section(ui, "Colour changes", editing::ControlGroup::colour_modifiers);
    if (section("Symmetry", false)) draw_symmetry(ui);
}

const AddPanel xforms_tab{SidebarTab{"Xforms", 0, 0, draw_xforms_panel}};

} // namespace

void edit_xform(Ui& ui, const std::string& what, const std::function<void(Xform&)>& change) {
    ui.state.with_editor([&](Editor& editor) { editor.edit_xform(what, change); });
}

void copy_xforms(Ui& ui) {
    const std::vector<std::size_t> selection = ui.state.editor().selection();
    ImGui::SetClipboardText(editing::xforms_as_text(ui.state.layer(), selection, ui.state.flame().info.app).c_str());
    ui.state.messages.notify(selection.size() == 1 ? "Copied the xform" : "Copied the xforms");
}

void paste_xforms(Ui& ui) {
    ui.show_tab("Xforms");
    ui.state.with_editor([](Editor& editor) { editor.add_xforms("Paste xforms", xforms_on_clipboard(editor)); });
}

void draw_xform_buttons(ViewerState& state) {
    draw_layer_chooser(state);
    const std::size_t count = editing::count_with_final(state.editor().layer());
    const std::size_t rows = divide_up(count, xform_buttons_in_a_row);
    ImGui::Dummy(px(0, 1));
    ImGui::BeginChild("xform buttons",
                      {0, float(std::min(rows, max_xform_button_rows)) * px(xform_button_height + 4) - px(4)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(4, 4));
    const std::size_t selected = state.editor().selected();
    const std::vector<std::size_t> selection = state.editor().selection();
    const bool is_new =
        std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("selected")), int(selected)) != int(selected);
    const float width = std::floor((ImGui::GetContentRegionAvail().x + px(4)) / xform_buttons_in_a_row) - px(4);
    for (std::size_t xform = 0; xform < count; ++xform) {
        if (xform % xform_buttons_in_a_row != 0) ImGui::SameLine();
        draw_xform_button(state, xform, std::ranges::binary_search(selection, xform), width);
        if (xform == selected && is_new) ImGui::SetScrollHereY();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

} // namespace kiln::viewer
