#include "apps/viewer/panels/breeding.hpp"

#include "apps/viewer/panels/thumbnail.hpp"
#include "flame/io/write.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

using Source = Brood::Source;

/// In the order of their enumerations.
constexpr std::array source_labels{"Mutate", "Cross", "Random"};
constexpr std::array mutation_labels{"Anything", "Shape", "Variations", "Weights", "Colours", "Xforms", "Final xform"};
constexpr std::array crossing_labels{"Any", "All of both", "A blend", "Some of each"};

struct Breeding {
    struct Tile {
        std::shared_ptr<const Nursery::Child> child;
        std::unique_ptr<Texture> texture;
    };

    Brood brood;
    u64 next_seed = 0;
    std::string partner_name;
    std::optional<bool> grid_is_wanted; ///< Unset until the first frame.
    std::array<Tile, Nursery::children + 1> tiles;
};

/// The first of `count` that have not been used. They start at the viewer's --seed, unless that is 0.
u64 take_seeds(Ui& ui, u64 count) {
    u64& next = ui.state<Breeding>().next_seed;
    if (next == 0) next = ui.session.scene().seed != 0 ? ui.session.scene().seed : breeding::fresh_seed();
    return std::exchange(next, next + count);
}

bool grid_is_shown(Ui& ui) {
    const Settings& settings = ui.session.settings;
    std::optional<bool>& wanted = ui.state<Breeding>().grid_is_wanted;
    // Choosing the tab shows the grid, but a viewer that starts on that tab shows its flame.
    if (settings.sidebar_tab != breeding_tab)
        wanted = true;
    else if (!wanted)
        wanted = false;
    return *wanted && settings.sidebar_tab == breeding_tab && settings.show_sidebar && !ui.bare;
}

/// A random flame has nothing to do with the user's file, so it does not take the place of a flame in it.
void take_random_flame(Session& session, const Flame& flame) {
    if (session.document().path().empty())
        session.replace_flame("Random flame", flame);
    else
        session.desk.open_text(to_xml(flame), "Random");
}

/// Returns the child if it was clicked.
const Nursery::Child* draw_tile(Ui& ui, std::size_t place, ImVec2 size) {
    Breeding::Tile& tile = ui.state<Breeding>().tiles.at(place);
    if (const auto& child = ui.session.nursery.at(place); child != tile.child) {
        tile = {child};
        if (child && child->error.empty()) tile.texture = texture_of(child->thumbnail);
    }
    const std::string name = place == Nursery::parent_place ? "parent" : fmt::format("child {}", place);
    const bool clicked = ImGui::InvisibleButton(name.c_str(), size);
    if (tile.texture) landmark(name);
    draw_thumbnail(tile.texture.get(), tile.child ? tile.child->error : "", size, false);
    if (tile.texture && place != Nursery::parent_place && ImGui::IsItemHovered()) {
        const ImVec2 corner = ImGui::GetItemRectMin() + ImVec2(px(8), size.y - px(22));
        text_at(corner, tile.child->offspring.action, Font::small, colour::text, size.x - px(16));
    }
    return clicked && tile.texture ? tile.child.get() : nullptr;
}

template <class Enum> void draw_choice(const char* label, Enum& value, std::span<const char* const> labels) {
    int chosen = int(value);
    if (ImGui::Combo(field(label).c_str(), &chosen, labels.data(), int(labels.size()))) value = Enum(chosen);
    landmark(label);
}

void draw_mutation_controls(Brood& brood) {
    draw_choice("Vary", brood.mutation, mutation_labels);
    slider("Amount", brood.amount, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp, "How far a child strays.");
}

void draw_partner_list(Session& session, Breeding& state) {
    const Document& document = session.document();
    if (ImGui::Selectable("Random flames", !state.brood.partner)) state.brood.partner.reset();
    ImGuiListClipper clipper;
    clipper.Begin(int(document.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            const bool clicked = ImGui::Selectable(fmt::format("##{}", index).c_str());
            landmark(fmt::format("partner {}", index));
            text_at(corner, document.name(index), Font::body, colour::text, ImGui::GetContentRegionAvail().x);
            if (!clicked) continue;
            try {
                state.brood.partner = std::make_shared<const Flame>(document.read(index));
                state.partner_name = document.name(index);
            } catch (const Error& error) {
                session.report_error(error.what());
            }
        }
    }
}

void draw_crossing_controls(Session& session, Breeding& state) {
    const std::string id = field("Partner", "One of this file's flames, which stays chosen when you open another.");
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImGui::GetStyle().FramePadding;
    const float room = ImGui::CalcItemWidth() - px(40);
    if (ImGui::BeginCombo(id.c_str(), "")) {
        draw_partner_list(session, state);
        ImGui::EndCombo();
    } else {
        landmark("Partner");
    }
    text_at(corner, state.brood.partner ? state.partner_name : "Random flames", Font::body, colour::text, room);
    draw_choice("Method", state.brood.crossing, crossing_labels);
}

} // namespace

void draw_breeding_panel(Ui& ui) {
    auto& state = ui.state<Breeding>();
    Brood& brood = state.brood;
    const float width = ImGui::GetContentRegionAvail().x, half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    heading("New flames");
    if (const auto clicked = segments(source_labels, std::size_t(brood.source), width)) {
        brood.source = Source(*clicked);
        state.grid_is_wanted = true;
    }
    if (brood.source == Source::mutation) draw_mutation_controls(brood);
    if (brood.source == Source::crossing) draw_crossing_controls(ui.session, state);
    ImGui::Checkbox("Use variations that flam3 lacks", &brood.plugins);

    const bool shown = grid_is_shown(ui);
    if (primary_button("Nine more", half)) {
        brood.seed = take_seeds(ui, Nursery::children);
        state.grid_is_wanted = true;
    }
    ImGui::SameLine();
    if (button(shown ? "Show the picture" : "Show the grid", half)) toggle_breeding_grid(ui);
    paragraph("Click a flame in the grid to go on from it. Ctrl+Z goes back.");

    if (shown && brood.source != Source::chance && brood.width > 0) {
        heading("Parent");
        if (draw_tile(ui, Nursery::parent_place, {width, width * float(brood.height) / float(brood.width)}))
            toggle_breeding_grid(ui);
    }
}

bool draw_breeding_grid(Ui& ui, double top) {
    if (!grid_is_shown(ui)) return false;
    Session& session = ui.session;
    Brood& brood = ui.state<Breeding>().brood;
    if (brood.seed == 0) brood.seed = take_seeds(ui, Nursery::children);
    const bool by_chance = brood.source == Source::chance;
    brood.parent = by_chance ? nullptr : session.document().flame();
    brood.look = by_chance ? session.document().look_of_flame({}) : session.document().look();

    top = std::max(top, ui.stage.top);
    const Rect place{ui.stage.left, top, ui.stage.width, std::max(ui.stage.bottom() - top, 2.0)};
    const float gap = px(8);

    const double aspect =
        by_chance ? 16.0 / 9 : std::clamp(double(brood.parent->camera.width) / brood.parent->camera.height, 0.5, 3.0);
    const auto tile_size = [&](const Rect& room) {
        const double width = std::max(std::min(room.width - 4 * gap, (room.height - 4 * gap) * aspect) / 3, 8.0);
        return to_imgui({std::floor(width), std::floor(width / aspect)});
    };
    // A message that pushes the grid down only shrinks the thumbnails.
    brood.width = int(tile_size(ui.stage).x);
    brood.height = int(tile_size(ui.stage).y);
    if (!ImGui::IsAnyItemActive()) session.nursery.request(brood);

    ImGui::SetNextWindowBgAlpha(1);
    begin_card("breeding", place, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const ImVec2 size = tile_size(place), pitch = size + ImVec2(gap, gap);
    const ImVec2 middle{std::floor(float(place.centre().x) - size.x / 2),
                        std::floor(float(place.centre().y) - size.y / 2)};
    ImGui::PushClipRect(to_imgui({place.left, place.top}), to_imgui({place.right(), place.bottom()}), false);
    for (int index = 0; index < int(Nursery::children); ++index) {
        const int column = index % 3 - 1, row = index / 3 - 1;
        ImGui::SetCursorScreenPos(middle + ImVec2(pitch.x * float(column), pitch.y * float(row)));
        const Nursery::Child* chosen = draw_tile(ui, index, size);
        if (chosen && by_chance) {
            take_random_flame(session, chosen->offspring.flame);
            toggle_breeding_grid(ui);
        } else if (chosen) {
            session.replace_flame(brood.source == Source::mutation ? "Mutate" : "Cross", chosen->offspring.flame);
        }
    }
    ImGui::PopClipRect();
    ImGui::End();
    return true;
}

void toggle_breeding_grid(Ui& ui) {
    ui.state<Breeding>().grid_is_wanted = !grid_is_shown(ui);
    ui.session.settings.sidebar_tab = breeding_tab;
    ui.session.settings.show_sidebar = true;
    ui.bare = false;
}

void make_random_flame(Ui& ui) {
    Session& session = ui.session;
    const breeding::Options options{.plugins = ui.state<Breeding>().brood.plugins};
    session.in_background([&session, options, seed = take_seeds(ui, 1)] {
        return [&session, made = breeding::random_flame(seed, options)] { take_random_flame(session, made.flame); };
    });
}

} // namespace kiln::viewer
