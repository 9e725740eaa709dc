// How quickly each kind of edit reaches the screen, and how smooth the window is during an export and a save.

#include "apps/viewer/bench/driver.hpp"
#include "apps/viewer/state/keys.hpp"
#include "util/platform/files.hpp"
#include "util/platform/temporary_file.hpp"

#include <GLFW/glfw3.h>

namespace kiln::viewer {
namespace {

constexpr int edit_trials = 12;
constexpr std::size_t large_pack = 1000;

void measure_edit(Driver& driver, std::string_view what, const std::function<double&(Flame&)>& value) {
    driver.measure_latency(what, edit_trials,
                           [&](int) { driver.state.edit("Edit", [&](Flame& flame) { value(flame) += 0.02; }); });
}

double& pitch_of(Flame& flame) { return flame.camera.view3d.pitch; }
double& offset_of(Flame& flame) { return flame.first_layer().xforms.front().affine.c; }

/// Each digit that is typed changes the coefficient.
void measure_typing(Driver& driver) {
    driver.app.ui.show_tab("Xforms");
    driver.mouse_down(driver.find("O across"));
    driver.mouse_up();
    driver.await("the coefficient's field", [] { return ImGui::GetIO().WantTextInput; });
    for (const char letter : {'0', '.'}) driver.app.window.on_text(unsigned(letter));
    driver.measure_latency("Typed coefficient to screen", 9,
                           [&](int trial) { driver.app.window.on_text('1' + trial); });
    driver.press(GLFW_KEY_ENTER);
    driver.await("the end of the typing", [] { return !is_typing(); });
    driver.take_back_edits();
}

void measure_exporting(Driver& driver, const TemporaryFolder& folder) {
    ViewerState& state = driver.state;
    const bool on_gpu = is_gpu(state.device());
    state.export_picture(
        {folder.file("long.png"),
         {.width = on_gpu ? 3840 : 640, .height = on_gpu ? 2160 : 360, .quality = 500'000, .supersample = 1}});
    const Exporter::Entry& entry = *state.exporter.entries().at(0);
    driver.await("the export's first samples", [&] { return entry.progress > 0; });
    const double before = entry.progress;
    driver.measure_dragging("Dragging during an export", driver.app.ui.viewport.centre());
    if (state.exporter.entries().empty() || entry.progress == before) throw make_error("the export was not running");
    measure_edit(driver, "Edit to screen during an export", offset_of);
    state.exporter.cancel_all();
    driver.await("the export's end", [&] { return !state.exporter.busy(); });
    state.viewpoint = {};
    driver.take_back_edits();
}

/// Opens a file of copies of the selected flame, at times that make them keyframes.
void open_copies(Driver& driver, const std::string& path, std::size_t count) {
    const Document& document = driver.state.document();
    std::string xml;
    Flame flame = driver.state.flame();
    for (std::size_t copy = 0; copy < count; ++copy) {
        flame.time = usual_key_spacing * double(copy);
        xml += flame.xml();
    }
    write_file(path, "<flames>\n" + xml + "</flames>\n");
    driver.state.documents.open(path);
    driver.await("the file to open", [&] { return document.path() == path && driver.app.up_to_date(); });
}

void measure_keys(Driver& driver, const TemporaryFolder& folder) {
    ViewerState& state = driver.state;
    open_copies(driver, folder.file("keys.flame"), 3);
    state.player.set_playing(false);
    driver.await("the timeline", [&] { return state.player.is_ready(); });
    state.player.go_to(i64(usual_key_spacing / 2));
    measure_edit(driver, "Edited key to blend on screen", offset_of);
    driver.save_screenshot("viewer-timeline");
    state.player.toggle_open();
    driver.take_back_edits();
}

/// The pack is saved again and again, each time with an edit, so that the whole drag is during a save.
void measure_saving(Driver& driver, const TemporaryFolder& folder) {
    ViewerState& state = driver.state;
    open_copies(driver, folder.file("pack.flame"), large_pack);
    int saves = 0;
    driver.measure_dragging("Dragging during a save", driver.app.ui.viewport.centre(), [&] {
        if (state.documents.saving()) return;
        state.edit("Edit", [](Flame& flame) { offset_of(flame) += 0.02; });
        state.documents.save();
        ++saves;
    });
    driver.await("the last save", [&] { return !state.documents.saving(); });
    print_row("Saves begun meanwhile", fmt::format("{}, each of {} flames", saves, state.document().size()));
}

} // namespace

void measure_working(Driver& driver) {
    const TemporaryFolder folder;
    driver.state.set_workspace(Workspace::create);
    driver.app.ui.show_tab("Picture");
    driver.state.viewpoint = {};
    driver.state.quality() = max_quality;
    driver.take_back_edits();
    measure_edit(driver, "Tone value to screen", [](Flame& flame) -> double& { return flame.tone.brightness; });
    measure_edit(driver, "Filter value to screen", [](Flame& flame) -> double& { return flame.filter.radius; });
    measure_edit(driver, "3D camera to screen", pitch_of);
    driver.take_back_edits();
    measure_typing(driver);
    // Without the triangles, a drag always moves the view.
    driver.app.ui.show_tab("Picture");
    measure_exporting(driver, folder);
    measure_keys(driver, folder);
    measure_saving(driver, folder);
}

} // namespace kiln::viewer
