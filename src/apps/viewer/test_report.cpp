#include "apps/viewer/app.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace kiln::viewer {

void write_report(const App& app, bool at_rest) {
    static const char* const path = std::getenv("KILN_VIEW_REPORT");
    if (!path) return;

    std::string report;
    const auto add = [&](const std::string& name, const auto& value) {
        std::string line = fmt::format("{}\t{}", name, value);
        std::ranges::replace(line, '\n', ' ');
        report += line + '\n';
    };
    const ViewerState& state = app.state;
    const ViewSpec& spec = state.spec();
    const LiveStatus& status = state.status();
    const LivePicture* picture = app.display.picture();

    // Asking the X server also waits for it to have the frame that this report describes.
    add("visible", app.window.visible());
    add("caught_up", status.spec == spec);
    add("at_rest", at_rest);
    add("finished", at_rest && app.up_to_date() && picture->finished && status.spec == spec && !status.working);
    add("clicks", app.window.clicks());
    add("working", status.working);
    add("backend", name_of(state.device().backend()));
    add("through_host", app.display.why_through_host());
    add("width", spec.width);
    add("height", spec.height);
    add("viewport.x", spec.viewport.centre().x);
    add("flame", state.document().name(state.document().index()));
    add("flames", state.document().size());
    std::string names;
    for (std::size_t index = 0; index < std::min<std::size_t>(state.document().size(), 20); ++index)
        names += (index ? "," : "") + state.document().name(index);
    add("names", names);
    add("marked", state.document().marked().size());
    add("second", state.has_second_pack() ? state.second_pack.document().title() : "");
    add("second.flames", state.second_pack.document().size());
    add("thumbnails", state.thumbnails.busy());
    add("workspace", state.workspace() == Workspace::create ? "create" : "accumulation");
    add("scale", spec.flame->camera.scale);
    add("view.magnification", spec.viewpoint.magnification);
    add("view.degrees", spec.viewpoint.degrees);
    add("time", spec.flame->time);
    const editing::Editor& editor = state.editor();
    add("title", state.document().title());
    add("modified", state.document().modified());
    add("undo", state.document().to_undo().name);
    add("redo", state.document().to_redo().name);
    add("xforms", editor.layer().xforms.size());
    add("selected", editor.selected());
    add("warnings", state.warnings().size());
    add("mode", name_of(spec.options.mode));
    add("comparison", comparison_names.at(std::size_t(state.comparison())));
    add("measuring", state.measuring());
    add("restarts", status.restarts);
    add("iterations", status.statistics.iterations);
    add("typing", ImGui::GetIO().WantTextInput);
    add("keys", fmt::format("{}", fmt::join(state.player.marks(), " ")));
    add("frames", state.player.frame_count());
    add("exporting", state.exporter.busy());
    add("breeding", state.breeding_grid.busy());
    add("error", state.messages.error + status.error);
    add("notice", state.messages.notice);
    for (const ModeChoice& choice : mode_choices) {
        const auto& record = status.mode_statistics.of(choice.mode);
        if (!record || record->stale) continue;
        add(fmt::format("{}.deposits", name_of(choice.mode)), record->total.deposits);
        add(fmt::format("{}.lost", name_of(choice.mode)), record->total.lost);
    }
    if (status.probed) {
        add("probe.made", status.probed->centre().made);
        add("probe.chosen", status.probed->centre().held[0]);
        add("probe.rival", status.probed->centre().held[1]);
    }
    for (const auto& [name, middle] : named_items())
        add("@" + name, fmt::format("{} {}", int(middle.x), int(middle.y)));

    const std::string temporary = std::string(path) + ".new";
    std::ofstream(temporary) << report;
    std::error_code ignored;
    std::filesystem::rename(temporary, path, ignored);
}

} // namespace kiln::viewer
