// The selected xforms' affine as numbers, and the typed steps that rotate, move and scale it.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/xforms.hpp"

namespace kiln::viewer {
namespace {

enum class Pivot { corner, middle, origin, point };

struct Steps {
    double degrees = 15, distance = 0.1, percent = 125;
    Pivot pivot = Pivot::corner;
    double across = 0, up = 0; ///< The place of Pivot::point.
};

void draw_slot(Ui& ui) {
    editing::AffineSlot& slot = ui.local<CanvasOptions>().slot = edited_slot(ui);
    const bool has_post = editing::AffineSlot{true, slot.plane}.of(ui.state.editor().xform()) != Affine<double>{};
    const bool has_planes = values_of(ui.state.look()).has_space_camera;
    const float width = ImGui::GetContentRegionAvail().x - (has_planes ? px(124) : 0);
    if (const auto clicked =
            segments(std::array{"Affine", has_post ? "Post-affine •" : "Post-affine"}, slot.post, width))
        slot.post = *clicked == 1;
    if (!has_planes) return;
    ImGui::SameLine(0, px(4));
    if (const auto clicked = segments(std::array{"XY", "YZ", "ZX"}, std::size_t(slot.plane), px(120)))
        slot.plane = editing::AffineSlot::Plane(*clicked);
}

void draw_numbers(Ui& ui) {
    const editing::AffineSlot slot = edited_slot(ui);
    Affine<double> shown = editing::with_y_up(slot.of(ui.state.editor().xform()));
    const std::array<std::tuple<std::string, double*, double*>, 3> rows{
        {{"X", &shown.a, &shown.d}, {"Y", &shown.b, &shown.e}, {"O", &shown.c, &shown.f}}};
    for (const auto& [name, across, up] : rows) {
        ImGui::AlignTextToFramePadding();
        text(name, Font::body, colour::muted);
        tooltip(name == "O" ? "The triangle's corner: across, and up." : "An arm of the triangle: across, and up.");
        ImGui::SameLine(px(24));
        if (number_pair({name + " across", name + " up"}, *across, *up, 0.002))
            edit_xform(ui, "Set " + name, [&](Xform& xform) { slot.of(xform) = editing::with_y_up(shown); });
    }
}

/// The mean of the corners of all the selected triangles.
Position middle_of_selection(Ui& ui) {
    const std::vector<std::size_t> selection = ui.state.editor().selection();
    Position sum{};
    for (const std::size_t xform : selection) {
        const auto [o, x, y] = editing::triangle_of(edited_slot(ui).of(editing::xform_at(ui.state.layer(), xform)));
        sum = sum + o + x + y;
    }
    return (1 / (3 * double(selection.size()))) * sum;
}

void draw_pivot_choice(Ui& ui, Steps& steps) {
    const std::vector<std::string> names{"Each corner O", "The middle", "The origin", "A point"};
    if (const auto chosen =
            drop_down("Pivot", names, std::size_t(steps.pivot), "The point to rotate, scale and flip about."))
        steps.pivot = Pivot(*chosen);
    if (steps.pivot == Pivot::point) {
        field("At", "Across, and up.");
        number_pair({"Pivot across", "Pivot up"}, steps.across, steps.up, 0.002);
    }
    std::optional<Position>& pivot = ui.local<CanvasOptions>().pivot;
    switch (steps.pivot) {
    case Pivot::corner: pivot.reset(); break;
    case Pivot::middle: pivot = middle_of_selection(ui); break;
    case Pivot::origin: pivot = Position{0, 0}; break;
    case Pivot::point: pivot = Position{steps.across, -steps.up}; break;
    }
}

/// Puts every selected triangle through `change`, about the pivot.
void take_step(Ui& ui, const char* what, const Affine<double>& change) {
    const std::optional<Position> pivot = ui.local<CanvasOptions>().pivot;
    ui.state.with_editor([&](editing::Editor& editor) {
        editor.edit_selection(what, [&](Xform& xform) {
            Affine<double>& affine = edited_slot(ui).of(xform);
            affine = editing::transformed(affine, change, pivot.value_or(affine({0, 0})));
        });
    });
}

/// Draws a step's size with its buttons beside it, and returns the one clicked.
std::optional<std::size_t> draw_step(const char* label, double& size, double speed, double minimum, const char* format,
                                     std::initializer_list<RowButton> buttons) {
    ImGui::AlignTextToFramePadding();
    text(label, Font::body, colour::muted);
    ImGui::SameLine(px(56));
    ImGui::SetNextItemWidth(px(82));
    number(std::string(label) + " by", size, speed, minimum, format);
    ImGui::SameLine(0, px(4));
    return button_row(buttons);
}

} // namespace

void draw_steps(Ui& ui) {
    auto& steps = ui.local<Steps>();
    draw_pivot_choice(ui, steps);
    if (const auto clicked =
            draw_step("Rotate", steps.degrees, 0.2, -DBL_MAX, "%.5g°",
                      {{"↺", "To the left, or by 90° with Shift."}, {"↻", "To the right, or by 90° with Shift."}})) {
        const double degrees = ImGui::GetIO().KeyShift ? 90 : steps.degrees;
        take_step(ui, "Rotate triangle", editing::rotated({}, *clicked == 0 ? -degrees : degrees));
    }
    if (const auto clicked = draw_step("Move", steps.distance, 0.002, -DBL_MAX, "%.5g",
                                       {{"Left", ""}, {"Right", ""}, {"Up", ""}, {"Down", ""}})) {
        const Position by = steps.distance * std::array<Position, 4>{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}}.at(*clicked);
        take_step(ui, "Move triangle", {1, 0, by.x, 0, 1, by.y});
    }
    if (const auto clicked =
            draw_step("Scale", steps.percent, 0.2, 0.001, "%.5g%%",
                      {{"Shrink", "Divides its size by this."}, {"Grow", "Multiplies its size by this."}})) {
        const double factor = *clicked == 0 ? 100 / steps.percent : steps.percent / 100;
        take_step(ui, "Scale triangle", editing::scaled({}, factor, factor));
    }
    if (const auto clicked = button_row({{"Flip left to right", ""}, {"Flip upside down", ""}}))
        take_step(ui, "Flip triangle", *clicked == 0 ? editing::scaled({}, -1, 1) : editing::scaled({}, 1, -1));
}

void draw_transform(Ui& ui) {
    draw_slot(ui);
    draw_numbers(ui);
    auto& options = ui.local<CanvasOptions>();
    const auto clicked =
        button_row({{"Reset", "Back to the dotted triangle, which changes nothing."},
                    {"Snap", "Drags go in steps of 0.05 and 15°. Ctrl does the opposite for one drag.", true,
                     ui.state.settings.snap},
                    {"Hide others", "Shows only the selected xforms' triangles.", true, !options.shows_others},
                    {"Step back", "Brings the triangles into view. The flame's frame stays where it is."}});
    if (clicked == 0) {
        ui.state.with_editor([&](editing::Editor& editor) {
            editor.edit_selection("Reset triangle", [&](Xform& xform) { edited_slot(ui).of(xform) = {}; });
        });
    }
    if (clicked == 1) ui.state.settings.snap ^= true;
    if (clicked == 2) options.shows_others ^= true;
    if (clicked == 3) show_whole_triangles(ui);
}

} // namespace kiln::viewer
