#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/statistics_text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr std::array comparison_labels{"Single", "Split", "Difference", "Loss map"};
constexpr std::array resolutions{1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1.0, 2.0, 3.0, 4.0};

void draw_mode_choice(ViewerState& state, std::size_t index) {
    const ModeChoice& choice = mode_choices.at(index);
    const std::string name(name_of(choice.mode));
    if (ImGui::InvisibleButton(name.c_str(), {ImGui::GetContentRegionAvail().x, px(39)})) state.set_mode(choice.mode);
    name_item(name);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax(), dot = corner + px(16, 19);
    const bool chosen = state.mode() == choice.mode;
    const ImU32 tint = colour_of(choice.mode);
    if (chosen || ImGui::IsItemHovered())
        list.AddRectFilled(corner, end, chosen ? faded(tint, 30) : colour::inset, px(6));
    list.AddCircle(dot, px(7), chosen ? tint : faded(tint, 150), 0, px(1.4F));
    if (chosen) list.AddCircleFilled(dot, px(4), tint);
    text_at(corner + px(32, 3), name, Font::strong, chosen ? tint : colour::text);
    text_at(corner + px(32, 20), choice.summary, Font::small, colour::muted);
    text_at({end.x - px(16), corner.y + px(4)}, std::to_string(index + 1), Font::small, colour::faint);
}

struct Readout {
    std::string value, label;
    ImU32 tint = colour::text;
};

/// Draws the readouts side by side, in columns a third of the panel wide. The last may run on.
void draw_readouts(std::initializer_list<Readout> readouts) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    float left = 0;
    for (const Readout& readout : readouts) {
        text_at(corner + ImVec2(left, 0), readout.value, Font::large, readout.tint);
        text_at(corner + ImVec2(left, px(21)), readout.label, Font::small, colour::muted);
        left += width / 3;
    }
    ImGui::Dummy({width, px(38)});
}

void draw_speed_and_loss(const Ui& ui) {
    const LiveStatus& status = ui.state.status();
    const Throughput total = Throughput::of(status.statistics);
    const Throughput throughput = current_throughput(status);
    const ImU32 loss_tint = total.lost ? colour::danger : colour::text;
    draw_readouts({{abbreviated(throughput.iteration_rate()), "iterations/s"},
                   {abbreviated(throughput.deposit_rate()), "deposits/s"},
                   {with_commas(u64(std::llround(status.samples_per_pixel))), "samples/pixel"}});
    draw_readouts({{percentage(total.lost_fraction()), "lost", loss_tint},
                   {with_commas(total.lost), "updates of " + with_commas(total.deposits), loss_tint}});
}

void draw_mode_table(const ModeStatistics& mode_statistics) {
    if (!ImGui::BeginTable("modes", 4, ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchSame,
                           {ImGui::GetContentRegionAvail().x, 0}))
        return;
    const auto cell = [](const std::string& words, ImU32 tint) {
        ImGui::TableNextColumn();
        text_at_right(words, Font::small, tint);
    };
    ImGui::TableNextColumn();
    for (const char* title : {"iterations/s", "deposits/s", "lost"}) cell(title, colour::muted);
    for (const ModeChoice& choice : mode_choices) {
        ImGui::TableNextColumn();
        text(name_of(choice.mode), Font::small, colour_of(choice.mode));
        const auto& record = mode_statistics.of(choice.mode);
        const bool current = record && !record->stale;
        const ImU32 tint = current ? colour::text : colour::faint;
        cell(record ? abbreviated(record->throughput.iteration_rate()) : "–", tint);
        cell(record ? abbreviated(record->throughput.deposit_rate()) : "–", tint);
        cell(record ? percentage(Throughput::of(record->total).lost_fraction()) : "–",
             current && record->total.lost ? colour::danger : tint);
        if (record)
            tooltip(with_commas(record->total.lost) + " of " + with_commas(record->total.deposits) +
                    (current ? "" : ", before the flame, view or load changed"));
    }
    ImGui::EndTable();
}

void draw_walkers(ViewerState& state) {
    const bool gpu = is_gpu(state.device());
    const int min_bits = gpu ? 10 : 3, steps = gpu ? 10 : 8;
    auto& walkers = state.options.walkers;
    int step = walkers ? std::countr_zero(walkers) - min_bits : steps - 1;
    const std::string in_flight = with_commas(state.status().statistics.walkers);
    if (step_slider("Walkers in flight", step, steps, walkers ? in_flight : in_flight + " (all)",
                    "Points being iterated at once. The more there are, the more often two meet at one pixel."))
        walkers = step == steps - 1 ? 0 : u64(1) << (min_bits + step);
}

void draw_load_controls(ViewerState& state) {
    RenderOptions& options = state.options;
    draw_walkers(state);

    const auto help = "Random draws added to each iteration as arithmetic load. They change no sample.";
    int rounds = int(options.box_muller_rounds);
    if (step_slider("Box-Muller rounds", rounds, max_box_muller_rounds + 1, std::to_string(rounds), help))
        options.box_muller_rounds = u32(rounds);

    int step = int(std::ranges::find(resolutions, state.resolution) - resolutions.begin());
    const ViewSpec& spec = state.spec();
    if (step_slider("Histogram", step, int(resolutions.size()),
                    fmt::format("{:.0f} × {:.0f}", std::ceil(spec.width * state.resolution),
                                std::ceil(spec.height * state.resolution)),
                    "The histogram's resolution. Fewer bins mean more contention; more than one a pixel is "
                    "supersampling."))
        state.resolution = resolutions.at(std::size_t(step));

    field("Randomness", "Where walkers' starts and the Gaussian blurs come from.");
    constexpr std::array sources{"flam3", "Box-Muller"};
    const Randomness randomness = options.randomness.value_or(state.flame().sampling.randomness);
    if (const auto clicked = segments(sources, std::size_t(randomness), ImGui::GetContentRegionAvail().x)) {
        options.randomness.reset();
        state.edit("Randomness", [&](Flame& flame) { flame.sampling.randomness = Randomness(*clicked); });
    }

    slider("Jitter", options.jitter, 0, max_jitter, "%.2f px", ImGuiSliderFlags_AlwaysClamp,
           "The standard deviation of a Box-Muller offset added to each splat.");
}

void draw_device(const Ui& ui) {
    const LiveStatus& status = ui.state.status();
    const Device& device = ui.state.device();
    std::string activity = !status.working ? "idle" : status.draft ? "drafting" : "refining";
    if (status.working && is_gpu(device) && !status.statistics.specialised) activity += " with the general kernel";
    if (status.spec.options.mode == Mode::automatic && status.statistics.mode != Mode::automatic)
        activity += fmt::format(" · auto chose {}", name_of(status.statistics.mode));
    const std::string path = ui.display.through_host() ? "Copied through the host: " + ui.display.why_through_host()
                                                       : "CUDA to OpenGL by interop, never through the host";
    paragraph(fmt::format("{}\n{}\nFrame time {:.1f} ms · {}", device.name(),
                          ui.why_no_gpu.empty() ? path : ui.why_no_gpu, 1000 * ui.frame_seconds, activity));
}

void draw_accumulation_controls(Ui& ui) {
    ViewerState& state = ui.state;
    const float width = ImGui::GetContentRegionAvail().x, half = (width - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (state.shows_race_flame()) {
        if (button("Back to my flame", width)) state.leave_race_flame();
    } else if (primary_button("See what += does", width)) {
        state.show_race();
    }
    if (const auto clicked = segments(comparison_labels, std::size_t(state.comparison()), width))
        state.set_comparison(Comparison(*clicked));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    for (std::size_t index = 0; index < mode_choices.size(); ++index) draw_mode_choice(state, index);
    ImGui::PopStyleVar();
    ImGui::Spacing();
    if (button(state.measuring() ? "Stop measuring" : "Measure all modes", half)) {
        if (state.measuring())
            state.set_mode(state.settings.mode);
        else
            state.measure_all_modes();
    }
    ImGui::SameLine();
    if (button("Lab", half)) ui.dialog = &lab_dialog;

    draw_speed_and_loss(ui);
    draw_plots(state.status().mode_statistics);
    draw_mode_table(state.status().mode_statistics);
    heading("Contention and load");
    draw_load_controls(state);
    draw_device(ui);
}

void draw_accumulation_panel(Ui& ui, const Rect& place) {
    begin_panel("accumulation", place, no_scrolling);
    begin_scrolling_contents("controls");
    draw_accumulation_controls(ui);
    ImGui::EndChild();
    ImGui::End();
}

float accumulation_panel_width(Ui& ui) { return ui.shows_tab(accumulation_tab) ? px(sidebar_width) : 0; }

const AddPanel accumulation_panel{Dock{Dock::Side::right, accumulation_panel_width, draw_accumulation_panel}};

} // namespace
} // namespace kiln::viewer
