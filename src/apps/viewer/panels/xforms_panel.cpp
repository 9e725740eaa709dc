#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/editing/triangle.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/variation_names.hpp"

#include <algorithm>
#include <cmath>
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
    return names.empty() ? "No variations" : names;
}

void draw_xform_button(ViewerState& state, std::size_t xform, float width) {
    const Editor& editor = state.editor();
    const std::string label = label_of_xform(editor.layer(), xform);
    if (ImGui::InvisibleButton(label.c_str(), {width, px(xform_button_height)}))
        state.with_editor([&](Editor& edited) { edited.select(xform); });
    name_item("xform " + label);
    if (!ImGui::IsItemVisible()) return;

    const bool selected = xform == editor.selected(),
               hidden = editing::xform_at(editor.shown()->layers[editor.layer_index()], xform).opacity == 0;
    const ImU32 tint = colour_of_xform(editor.layer(), xform);
    const ImVec2 corner = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, end, faded(tint, selected ? 255 : ImGui::IsItemHovered() ? 80 : hidden ? 0 : 40), px(6));
    if (hidden) list.AddRect(corner, end, faded(tint, 90), px(6));
    text_at(corner + ImVec2(std::round((width - width_of(label, Font::strong)) / 2), px(6)), label, Font::strong,
            selected ? IM_COL32(16, 16, 20, 255) : tint);
    if (ImGui::IsItemHovered()) tooltip(summary_of(editing::xform_at(editor.layer(), xform), state.flame().info.app));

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

void draw_add_menu(ViewerState& state, bool clicked, ImVec2 below) {
    if (!begin_menu("add", clicked, below)) return;
    const auto item = [&](const char* label, const char* keys, bool enabled, const char* help, void (Editor::*add)()) {
        if (ImGui::MenuItem(label, keys, false, enabled)) state.with_editor(add);
        name_item(label);
        tooltip(help);
    };
    item("Xform", "Insert", true, "", &Editor::add_xform);
    item("Linked xform", "", !state.editor().final_is_selected(),
         "One that always, and only, comes after the selected xform, and is drawn in its place.",
         &Editor::add_linked_xform);
    item("Final xform", "", state.editor().can_add_final_xform(), "Bends the whole picture, like a lens.",
         &Editor::add_final_xform);
    end_menu();
}

void draw_actions(ViewerState& state) {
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
                    {"→", "Move it later, or drag its number.", index + 1 < count}});
    draw_add_menu(state, clicked == 0, below);
    if (clicked == 1) state.with_editor(&Editor::duplicate_xform);
    if (clicked == 2) state.with_editor(&Editor::delete_xform);
    if (clicked == 3)
        state.with_editor([&](Editor& edited) { edited.set_solo(is_solo ? std::nullopt : std::optional(index)); });
    if (clicked >= 4)
        state.with_editor([&](Editor& edited) { edited.move_xform(index, clicked == 4 ? index - 1 : index + 1); });
}

void draw_colour_type(Ui& ui) {
    const std::vector<std::string> names{"Diffusion", "None",          "Distance",
                                         "Cyclic",    "Target colour", "Target in the palette"};
    const Editor& editor = ui.state.editor();
    const ColourType type = colour_type_of(editor.xform(), editor.final_is_selected(), ui.state.look());
    if (const auto chosen =
            drop_down("Colour type", names, std::size_t(type), "How it changes the colour of its points."))
        edit_xform(ui, "Colour type", [&](Xform& xform) { xform.colour_type = ColourType(*chosen); });
    if (Rgb colour = editor.xform().target_colour; type == ColourType::target && colour_field("Target", colour))
        edit_xform(ui, "Target colour", [&](Xform& xform) { xform.target_colour = colour; });
}

void draw_settings(Ui& ui) {
    const Editor& editor = ui.state.editor();
    const auto set = [&](const char* what, double Xform::*member, double value) {
        edit_xform(ui, what, [&](Xform& xform) { xform.*member = value; });
    };
    const auto fraction = [&](const char* label, double Xform::*member, const char* help) {
        if (double value = editor.xform().*member; slider(label, value, 0, 1, "%.3f", 0, help))
            set(label, member, value);
    };
    if (double weight = editor.xform().weight; !editor.final_is_selected()) {
        field("Weight", "How often it is chosen, against the others' weights.");
        if (number("Weight", weight, std::max(0.005 * weight, 0.001), 0)) set("Weight", &Xform::weight, weight);
    }

    if (values_of(ui.state.look()).app == SourceApp::jwildfire) draw_colour_type(ui);
    fraction("Colour index", &Xform::colour, "The place in the palette that it draws points towards.");
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    draw_palette(editor.layer().palette, corner + ImVec2(0, size.y), {size.x, px(8)});
    const ImVec2 tip = corner + ImVec2(size.x * float(std::clamp(editor.xform().colour, 0.0, 1.0)), size.y + px(3));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip + px(-5, -7), tip + px(5, -7), colour::text);
    ImGui::Dummy(px(0, 2));

    fraction("Colour speed", &Xform::colour_speed, "How far it draws them: 0 leaves their colour, and 1 replaces it.");
    fraction("Opacity", &Xform::opacity, "At 0 it still moves points, but they leave no mark.");
    const auto writes_colour = [](const Variation& variation) {
        return (variation.type->traits & trait::writes_colour) != 0;
    };
    if (std::ranges::any_of(editor.xform().variations, writes_colour))
        fraction("Direct colour", &Xform::direct_colour, "How much of the colour comes from its variations.");
}

void draw_numbers(Ui& ui, const Affine<double>& affine) {
    Affine<double> shown = editing::with_y_up(affine);
    const std::array<std::tuple<std::string, double*, double*>, 3> rows{
        {{"X", &shown.a, &shown.d}, {"Y", &shown.b, &shown.e}, {"O", &shown.c, &shown.f}}};
    for (const auto& [name, across, up] : rows) {
        ImGui::AlignTextToFramePadding();
        text(name, Font::body, colour::muted);
        tooltip(name == "O" ? "The triangle's corner: across, and up." : "An arm of the triangle: across, and up.");
        ImGui::SameLine(px(24));
        ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - px(4)) / 2);
        bool changed = number(name + " across", *across, 0.002);
        ImGui::SameLine(0, px(4));
        ImGui::SetNextItemWidth(-FLT_MIN);
        changed |= number(name + " up", *up, 0.002);
        if (changed) set_affine(ui, "Set " + name, editing::with_y_up(shown));
    }
}

void draw_transform(Ui& ui) {
    auto& options = ui.local<TriangleOptions>();
    const auto flame = ui.state.document().flame();
    const Xform& xform = ui.state.editor().xform();
    ImGui::Dummy(px(0, 3));
    const std::array names{"Affine", xform.post == Affine<double>{} ? "Post-affine" : "Post-affine •"};
    if (const auto clicked = segments(names, options.post, ImGui::GetContentRegionAvail().x))
        options.post = *clicked == 1;
    const Affine<double>& affine = options.post ? xform.post : xform.affine;
    draw_numbers(ui, affine);

    constexpr double growth = 1.25;
    const double degrees = ImGui::GetIO().KeyShift ? 90 : editing::snap_degrees;
    if (const auto clicked = button_row({{"↺", "Rotate by 15° to the left, or by 90° with Shift."},
                                         {"↻", "Rotate by 15° to the right, or by 90° with Shift."},
                                         {"−", "Make it smaller."},
                                         {"+", "Make it larger."},
                                         {"↔", "Flip it left to right."},
                                         {"↕", "Flip it upside down."},
                                         {"Reset", "Back to the dotted triangle, which changes nothing."}})) {
        const std::array<std::pair<const char*, Affine<double>>, 7> results{
            {{"Rotate triangle", editing::rotated(affine, -degrees)},
             {"Rotate triangle", editing::rotated(affine, degrees)},
             {"Scale triangle", editing::scaled(affine, 1 / growth, 1 / growth)},
             {"Scale triangle", editing::scaled(affine, growth, growth)},
             {"Flip triangle", editing::scaled(affine, -1, 1)},
             {"Flip triangle", editing::scaled(affine, 1, -1)},
             {"Reset triangle", {}}}};
        set_affine(ui, results.at(*clicked).first, results.at(*clicked).second);
    }

    const auto clicked =
        button_row({{"Snap", "Drags go in steps of 0.05 and 15°. Ctrl does the opposite for one drag.", true,
                     ui.state.settings.snap},
                    {"Hide others", "Shows only this xform's triangles.", true, !options.others},
                    {"Step back", "Brings the triangles into view. The flame's frame stays where it is."}});
    if (clicked == 0) ui.state.settings.snap ^= true;
    if (clicked == 1) options.others ^= true;
    if (clicked == 2) show_whole_triangles(ui);
}

void draw_symmetry(Ui& ui) {
    struct Form {
        int step = 3;
    };
    constexpr int max_order = 24;
    int& step = ui.local<Form>().step;
    heading("Symmetry");
    step_slider("Copies", step, max_order, std::to_string(step + 1), "Round the origin.");
    if (const auto clicked = button_row({{"Add rotation", "Adds an xform for each further copy.", step > 0},
                                         {"Add with mirror", "The same, and one that mirrors left and right."}}))
        ui.state.with_editor([&](Editor& editor) { editor.add_symmetry(*clicked == 0 ? step + 1 : -step - 1); });
}

void draw_xforms_panel(Ui& ui) {
    draw_xform_buttons(ui.state);
    draw_actions(ui.state);
    ImGui::Dummy(px(0, 1));
    // A number that is being typed must not carry over to another xform.
    ImGui::PushID(int(ui.state.editor().selected()));
    ImGui::PushID(int(ui.state.editor().layer_index()));
    ImGui::PushID(int(ui.state.document().index()));
    draw_curve_note(ui.state, ui.state.editor().xform().motion_curves);
    draw_settings(ui);
    draw_transform(ui);
    draw_variations(ui);
    ImGui::PopID();
    ImGui::PopID();
    ImGui::PopID();
    draw_symmetry(ui);
}

const AddPanel xforms_tab{SidebarTab{"Xforms", 0, 0, draw_xforms_panel}};

} // namespace

void edit_xform(Ui& ui, const std::string& what, const std::function<void(Xform&)>& change) {
    ui.state.with_editor([&](Editor& editor) { editor.edit_xform(what, change); });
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
    const bool is_new =
        std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("selected")), int(selected)) != int(selected);
    const float width = std::floor((ImGui::GetContentRegionAvail().x + px(4)) / xform_buttons_in_a_row) - px(4);
    for (std::size_t xform = 0; xform < count; ++xform) {
        if (xform % xform_buttons_in_a_row != 0) ImGui::SameLine();
        draw_xform_button(state, xform, width);
        if (xform == selected && is_new) ImGui::SetScrollHereY();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

} // namespace kiln::viewer
