#include "apps/viewer/window/app.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace kiln::viewer {

void write_report(const App& app, u64 frames_drawn, bool at_rest) {
    static const char* const path = std::getenv("KILN_VIEW_REPORT");
    if (!path || frames_drawn == 0) return;

    std::string report;
    const auto add = [&](const std::string& name, const auto& value) {
        std::string line = fmt::format("{}\t{}", name, value);
        std::ranges::replace(line, '\n', ' ');
        report += line + '\n';
    };
    const Session& session = app.session;
    const Scene& scene = session.scene();
    const Status& status = session.status();
    const Frame* frame = app.display.frame();

    // Asking the X server also waits for it to have the frame that this report describes.
    add("visible", app.window.visible());
    add("frames", frames_drawn);
    add("caught_up", status.scene == scene);
    add("at_rest", at_rest);
    add("finished", at_rest && app.up_to_date() && frame->finished && status.scene == scene && !status.working);
    add("working", status.working);
    add("backend", name_of(session.device().backend()));
    add("through_host", app.display.why_through_host());
    add("width", scene.width);
    add("height", scene.height);
    add("stage.x", scene.stage.centre().x);
    add("stage.y", scene.stage.centre().y);
    add("flame", session.document().name(session.document().index()));
    add("flames", session.document().size());
    add("scale", scene.flame->camera.scale);
    add("view.magnification", scene.viewpoint.magnification);
    add("view.degrees", scene.viewpoint.degrees);
    add("time", scene.flame->time);
    const editing::Editor& editor = session.editor();
    add("title", session.document().title());
    add("modified", session.document().modified());
    add("undo", editor.to_undo());
    add("redo", editor.to_redo());
    add("xforms", editor.flame()->first_layer().xforms.size());
    add("selected", editor.selected());
    add("variations", editor.xform().variations.size());
    add("warnings", session.warnings().size());
    add("mode", name_of(scene.mode));
    add("view", view_names.at(std::size_t(session.view())));
    add("measuring", session.measuring());
    add("restarts", status.restarts);
    add("iterations", status.statistics.iterations);
    add("typing", ImGui::GetIO().WantTextInput);
    add("exporting", session.exporter.busy());
    add("breeding", session.nursery.busy());
    add("thumbnailing", session.thumbnails.busy());
    add("error", session.error() + status.error);
    add("notice", session.notice());
    for (const ModeChoice& choice : mode_choices) {
        const auto& record = status.figures.of(choice.mode);
        if (!record || record->stale) continue;
        add(fmt::format("{}.deposits", name_of(choice.mode)), record->total.deposits);
        add(fmt::format("{}.lost", name_of(choice.mode)), record->total.lost());
    }
    if (status.probed) {
        add("probe.made", status.probed->made);
        add("probe.chosen", status.probed->held[0]);
        add("probe.rival", status.probed->held[1]);
    }
    for (const auto& [name, middle] : landmarks()) add("@" + name, fmt::format("{} {}", int(middle.x), int(middle.y)));

    const std::string temporary = std::string(path) + ".new";
    std::ofstream(temporary) << report;
    std::error_code ignored;
    std::filesystem::rename(temporary, path, ignored);
}

} // namespace kiln::viewer
