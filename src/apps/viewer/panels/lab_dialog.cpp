// The atomics lab: its experiments, and their results as charts and tables.

#include "apps/viewer/panels/panels.hpp"
#include "lab/plot.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr float experiments_width = 150, max_chart_width = 820;

struct SelectedExperiment {
    std::size_t index = 0;
};

ImU32 plot_colour(int index) {
    if (index == lab::Plot::grid) return colour::line;
    const unsigned rgb = lab::series_colour(index);
    return IM_COL32(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255);
}

void draw_chart(const lab::Table& table) {
    const float width = std::min(ImGui::GetContentRegionAvail().x, px(max_chart_width));
    const lab::Plot plot = make_plot(table, width, 0.9 * width_of("0", Font::small));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (plot.height == 0) return;
    ImGui::Dummy({width, float(plot.height)});
    if (!ImGui::IsItemVisible()) return;
    name_item("chart " + table.key);

    const auto place = [&](lab::Plot::Point point) { return corner + ImVec2(float(point.x), float(point.y)); };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (const lab::Plot::Line& line : plot.lines)
        for (std::size_t i = 0; i < line.points.size(); ++i) {
            if (i > 0)
                draw_line(place(line.points[i - 1]), place(line.points[i]), plot_colour(line.colour),
                          px(line.colour == lab::Plot::grid ? 1 : 2), line.is_dashed ? px(5) : 0);
            if (line.has_markers) canvas.AddCircleFilled(place(line.points[i]), px(3), plot_colour(line.colour));
        }
    for (const auto& [from, to, index] : plot.boxes) canvas.AddRectFilled(place(from), place(to), plot_colour(index));
    for (const auto& [at, align, words] : plot.labels)
        text_at(place(at) - ImVec2(float(align) * width_of(words, Font::small), size_of(*font(Font::small)) / 2), words,
                Font::small, colour::muted);
}

void draw_figures(const lab::Table& table) {
    if (!ImGui::BeginTable(table.key.c_str(), int(table.columns.size()) + 1,
                           ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchSame))
        return;
    const auto cell = [](std::string_view words, ImU32 tint) {
        ImGui::TableNextColumn();
        paragraph(words, Font::small, tint);
    };
    cell(table.row_heading, colour::muted);
    for (const lab::Column& column : table.columns) cell(heading_text(column), colour::muted);
    for (const lab::Row& row : table.rows) {
        cell(row.label, colour::muted);
        for (const lab::Figure& figure : row.figures) cell(figure_text(figure), colour::text);
    }
    ImGui::EndTable();
}

void draw_result(const lab::Result& result) {
    const ImU32 tint = result.status == lab::Status::done     ? colour::text
                       : result.status == lab::Status::failed ? colour::danger
                                                              : colour::warning;
    paragraph(conclusion_text(result), Font::body, tint);
    name_item(fmt::format("{} {}", result.name, name_of(result.status)));
    for (const std::string& note : result.notes) paragraph(note);
    for (const lab::Table& table : result.tables) {
        ImGui::Dummy(px(0, 10));
        paragraph(table.title, Font::strong, colour::text);
        draw_chart(table);
        draw_figures(table);
    }
}

void draw_list(std::size_t& selected, const lab::BackgroundLab::State& lab_state) {
    for (std::size_t index = 0; index < lab_state.results.size(); ++index) {
        const std::string name(lab::experiments()[index].name);
        const bool has_figures = lab_state.results[index] && !lab_state.results[index]->tables.empty();
        ImGui::PushStyleColor(ImGuiCol_Text, lab_state.running == index ? colour::accent
                                             : has_figures              ? colour::text
                                                                        : colour::muted);
        if (ImGui::Selectable(name.c_str(), index == selected, ImGuiSelectableFlags_DontClosePopups)) selected = index;
        ImGui::PopStyleColor();
        name_item(name);
    }
}

void draw_actions(Ui& ui, std::size_t selected, const lab::BackgroundLab::State& lab_state) {
    if (lab_state.running) {
        if (button("Stop")) ui.state.lab().stop();
        ImGui::SameLine();
        text(fmt::format("Running {}: {:.0f}%. The picture waits meanwhile.",
                         lab::experiments()[*lab_state.running].name, 100 * lab_state.progress),
             Font::body, colour::muted);
    } else {
        if (primary_button("Run")) ui.state.run_lab(selected, selected + 1);
        ImGui::SameLine();
        if (button("Run all")) ui.state.run_lab(0, lab_state.results.size());
        if (const auto& result = lab_state.results[selected]) {
            ImGui::SameLine();
            if (button("Copy as text"))
                ImGui::SetClipboardText((lab_state.hardware + "\n\n" + to_text(*result)).c_str());
        }
    }
    ImGui::SameLine(ImGui::GetContentRegionMax().x - px(96));
    if (button("Close", px(96))) ui.dialog = nullptr;
}

void draw_lab_dialog(Ui& ui) {
    std::size_t& selected = ui.local<SelectedExperiment>().index;
    const lab::BackgroundLab::State lab_state = ui.state.lab().state();
    const float height = std::max(ImGui::GetIO().DisplaySize.y - px(170), px(60));
    ImGui::BeginChild("experiments", {px(experiments_width), height});
    draw_list(selected, lab_state);
    ImGui::EndChild();
    ImGui::SameLine(0, px(18));

    // Each experiment keeps its own scroll position.
    const lab::Experiment& experiment = lab::experiments()[selected];
    ImGui::BeginChild(ImGuiID(selected + 1), {0, height});
    paragraph(experiment.question, Font::strong, colour::text);
    paragraph(lab_state.hardware.empty() ? ui.state.device().name() : lab_state.hardware);
    if (!lab_state.error.empty()) paragraph(lab_state.error, Font::body, colour::danger);
    if (const auto& result = lab_state.results[selected]) draw_result(*result);
    ImGui::EndChild();
    draw_actions(ui, selected, lab_state);
}

} // namespace

const Dialog lab_dialog{"Atomics lab", 1040, draw_lab_dialog};

} // namespace kiln::viewer
