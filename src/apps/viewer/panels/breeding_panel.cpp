#include "apps/viewer/document/pack_edits.hpp"
#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/thumbnail_tile.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

using Method = BreedRequest::Method;

constexpr const char* breeding_tab = "Breed";

/// Each list of labels is in the order of its enumeration.
constexpr std::array method_labels{"Mutate", "Cross", "Random"};
constexpr std::array mutation_labels{"Anything", "Shape", "Variations", "Weights", "Colours", "Xforms", "Final xform"};
constexpr std::array crossing_labels{"Any", "All of both", "A blend", "Some of each"};

struct BreedingPanel {
    BreedRequest request;
    u64 next_seed = 0;
    std::string partner_name;
    std::optional<bool> grid_is_wanted; ///< Whether the user wants the grid; unset until the first frame.
    std::array<ThumbnailTile, BreedingGrid::children + 1> tiles;
};

/// Reserves `count` unused seeds and returns the first. Seeds start at --seed, or at random if that is 0.
u64 take_seeds(Ui& ui, u64 count) {
    u64& next = ui.local<BreedingPanel>().next_seed;
    if (next == 0) next = ui.state.command_line.render.seed;
    if (next == 0) next = breeding::fresh_seed();
    return std::exchange(next, next + count);
}

bool grid_is_shown(Ui& ui) {
    std::optional<bool>& wanted = ui.local<BreedingPanel>().grid_is_wanted;
    // Choosing the tab shows the grid, but a viewer that starts on that tab shows its flame.
    wanted = ui.state.settings.sidebar_tab != breeding_tab || wanted.value_or(false);
    return *wanted && ui.shows_tab(breeding_tab);
}

/// A random flame has nothing to do with the selected one, so it is added to the pack and replaces nothing.
void take_random_flame(ViewerState& state, const Flame& flame) {
    state.second_is_active = false;
    state.with_pack(state.documents, [&](Document& pack) { add_flames(pack, "Random flame", {PackFlame(flame)}); });
}

/// Adds a flame to the end of the pack, and leaves the selected flame and so the grid as they are.
void keep_flame(ViewerState& state, const Flame& flame) {
    state.with_pack(state.documents, [&](Document& pack) {
        const std::size_t selected = pack.index();
        insert_flames(pack, "Keep a flame", pack.size(), {PackFlame(flame)});
        pack.select(selected);
        state.messages.notify("Kept as " + pack.name(pack.size() - 1));
    });
}

/// Draws the Keep button in the corner of the tile that the pointer is on. ImGui gives the mouse to the first item
/// under it, so this comes before the tile, and is painted in the window's upper channel.
bool keep_is_clicked(ImVec2 corner, ImVec2 size) {
    if (!ImGui::IsMouseHoveringRect(corner, corner + size)) return false;
    const bool is_small = size.x < px(160);
    const float width = px(is_small ? 30 : 56);
    ImGui::SetCursorScreenPos(corner + ImVec2(size.x - width - px(4), px(4)));
    ImGui::GetWindowDrawList()->ChannelsSetCurrent(1);
    const bool clicked = primary_button(is_small ? "+" : "Keep", width);
    name_item("Keep");
    ImGui::GetWindowDrawList()->ChannelsSetCurrent(0);
    tooltip("Keeps this flame in the pack. The present one stays selected.");
    return clicked;
}

/// Returns whether the tile was clicked and has a flame.
bool draw_tile(Ui& ui, std::size_t index, ImVec2 size) {
    ThumbnailTile& tile = ui.local<BreedingPanel>().tiles.at(index);
    const std::string name = index == BreedingGrid::parent_index ? "parent" : fmt::format("child {}", index);
    const bool clicked = ImGui::InvisibleButton(name.c_str(), size);
    tile.draw(ui.state.breeding_grid.at(index), size);
    if (!tile.texture) return false;
    name_item(name);
    if (ImGui::IsItemHovered()) {
        const ImVec2 corner = ImGui::GetItemRectMin() + ImVec2(px(8), size.y - px(22));
        text_at(corner, tile.thumbnail->caption, Font::small, colour::text, size.x - px(16));
    }
    return clicked;
}

template <class Enum> void draw_choice(const char* label, Enum& value, std::span<const char* const> labels) {
    int chosen = int(value);
    if (ImGui::Combo(field(label).c_str(), &chosen, labels.data(), int(labels.size()))) value = Enum(chosen);
    name_item(label);
}

void draw_partner_list(ViewerState& state, BreedingPanel& panel) {
    const Document& document = state.document();
    if (ImGui::Selectable("Random flames", !panel.request.partner)) panel.request.partner.reset();
    draw_visible_rows(document.size(), -1, [&](std::size_t index) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const bool clicked = ImGui::Selectable(fmt::format("##{}", index).c_str());
        name_item(fmt::format("partner {}", index));
        text_at(corner, document.name(index), Font::body, colour::text, ImGui::GetContentRegionAvail().x);
        if (!clicked) return;
        try {
            panel.request.partner = std::make_shared<const Flame>(document.read(index));
            panel.partner_name = document.name(index);
        } catch (const Error& error) {
            state.messages.error = error.what();
        }
    });
}

void draw_crossing_controls(ViewerState& state, BreedingPanel& panel) {
    const std::string id = field("Partner", "One of this file's flames, which stays chosen when you open another.");
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding;
    const float room = ImGui::CalcItemWidth() - px(40);
    if (ImGui::BeginCombo(id.c_str(), "")) {
        draw_partner_list(state, panel);
        ImGui::EndCombo();
    } else {
        name_item("Partner");
    }
    text_at(corner, panel.request.partner ? panel.partner_name : "Random flames", Font::body, colour::text, room);
    draw_choice("Method", panel.request.crossing, crossing_labels);
}

void draw_breeding_panel(Ui& ui) {
    auto& panel = ui.local<BreedingPanel>();
    BreedRequest& request = panel.request;
    const float width = ImGui::GetContentRegionAvail().x, half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    heading("New flames");
    if (const auto clicked = segments(method_labels, std::size_t(request.method), width)) {
        request.method = Method(*clicked);
        panel.grid_is_wanted = true;
    }
    if (request.method == Method::mutation) {
        draw_choice("Vary", request.mutation, mutation_labels);
        slider("Amount", request.amount, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp, "How far a child strays.");
    }
    if (request.method == Method::crossing) draw_crossing_controls(ui.state, panel);
    ImGui::Checkbox("Use variations that flam3 lacks", &request.plugins);

    const bool shown = grid_is_shown(ui);
    if (primary_button("Nine more", half)) {
        request.seed = take_seeds(ui, BreedingGrid::children);
        panel.grid_is_wanted = true;
    }
    ImGui::SameLine();
    if (button(shown ? "Show the picture" : "Show the grid", half)) toggle_breeding_grid(ui);
    paragraph(
        "Click a flame in the grid to go on from it, or its Keep button to add it to the pack. Ctrl+Z goes back.");

    if (shown && request.method != Method::random && request.width > 0) {
        heading("Parent");
        if (draw_tile(ui, BreedingGrid::parent_index, {width, width * float(request.height) / float(request.width)}))
            toggle_breeding_grid(ui);
    }
}

const AddPanel breeding_panel{SidebarTab{breeding_tab, 0, 3, draw_breeding_panel}};

} // namespace

bool draw_breeding_grid(Ui& ui, double top) {
    if (!grid_is_shown(ui)) return false;
    ViewerState& state = ui.state;
    BreedRequest& request = ui.local<BreedingPanel>().request;
    if (request.seed == 0) request.seed = take_seeds(ui, BreedingGrid::children);
    const bool is_random = request.method == Method::random;
    request.parent = is_random ? nullptr : state.document().flame();
    request.look = is_random ? look_of({}, state.options.look) : state.look();

    top = std::max(top, ui.viewport.top);
    const Rect place{ui.viewport.left, top, ui.viewport.width, std::max(ui.viewport.bottom() - top, 2.0)};
    const float gap = px(8);

    const double aspect =
        is_random ? 16.0 / 9
                  : std::clamp(double(request.parent->camera.width) / request.parent->camera.height, 0.5, 3.0);
    const auto tile_size = [&](const Rect& room) {
        const double width = std::max(std::min(room.width - 4 * gap, (room.height - 4 * gap) * aspect) / 3, 8.0);
        return to_imgui({std::floor(width), std::floor(width / aspect)});
    };
    // A message that pushes the grid down only shrinks the thumbnails.
    request.width = int(tile_size(ui.viewport).x);
    request.height = int(tile_size(ui.viewport).y);
    if (!ImGui::IsAnyItemActive()) state.breeding_grid.request(request);

    ImGui::SetNextWindowBgAlpha(1);
    begin_panel("breeding", place, no_scrolling);
    const ImVec2 size = tile_size(place), pitch = size + ImVec2(gap, gap);
    const ImVec2 middle{std::floor(float(place.centre().x) - size.x / 2),
                        std::floor(float(place.centre().y) - size.y / 2)};
    ImGui::PushClipRect(to_imgui({place.left, place.top}), to_imgui({place.right(), place.bottom()}), false);
    ImGui::GetWindowDrawList()->ChannelsSplit(2);
    for (int index = 0; index < int(BreedingGrid::children); ++index) {
        const int column = index % 3 - 1, row = index / 3 - 1;
        const ImVec2 corner = middle + ImVec2(pitch.x * float(column), pitch.y * float(row));
        const auto& bred = state.breeding_grid.at(index);
        if (bred && bred->error.empty() && keep_is_clicked(corner, size)) keep_flame(state, *bred->flame);
        ImGui::SetCursorScreenPos(corner);
        if (!draw_tile(ui, index, size)) continue;
        const Flame& child = *state.breeding_grid.at(index)->flame;
        if (is_random) {
            take_random_flame(state, child);
            toggle_breeding_grid(ui);
        } else {
            state.replace_flame(request.method == Method::mutation ? "Mutate" : "Cross", child);
        }
    }
    ImGui::GetWindowDrawList()->ChannelsMerge();
    ImGui::PopClipRect();
    ImGui::End();
    return true;
}

void toggle_breeding_grid(Ui& ui) {
    ui.local<BreedingPanel>().grid_is_wanted = !grid_is_shown(ui);
    ui.show_tab(breeding_tab);
}

void make_random_flame(Ui& ui) {
    ViewerState& state = ui.state;
    const breeding::Options options{.plugins = ui.local<BreedingPanel>().request.plugins};
    state.in_background([&state, options, seed = take_seeds(ui, 1)] {
        return [&state, made = breeding::random_flame(seed, options)] { take_random_flame(state, made.flame); };
    });
}

} // namespace kiln::viewer
