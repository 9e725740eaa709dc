// How quickly edits reach the screen.

#include "apps/viewer/bench/driver.hpp"
#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/variations.hpp"
#include "render/measure.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr int trials = 15, burst = 40;

void take_screenshots(Driver& driver) {
    driver.state.settings.sidebar_tab = "Colour";
    driver.save_screenshot("editor-colour");
    driver.state.settings.sidebar_tab = "Xforms";
    show_whole_triangles(driver.app.ui);
    driver.save_screenshot("editor-xforms");
}

void measure_drag(Driver& driver) {
    const Position corner = driver.find("corner X");
    driver.mouse_down(corner);
    std::vector<double> times;
    for (int trial = 1; trial <= trials; ++trial) {
        driver.pause();
        times.push_back(driver.time_to_screen([&] {
            driver.app.window.on_pointer(corner + Position{0, 4.0 + trial});
        }));
    }
    driver.mouse_up();
    if (driver.state.editor().to_undo() != "Move corner") throw make_error("the drag missed the triangle");
    print_times("Triangle drag to screen", times);
    driver.take_back_edits();
    driver.measure_dragging("Dragging a triangle", corner);
    driver.take_back_edits();
}

/// The variations that the selected xform lacks. Each makes a structure for which there is no kernel yet.
std::vector<editing::VariationChoice> new_variations(const ViewerState& state) {
    auto choices = editing::search_variations("", state.document().flame()->info.app);
    std::erase_if(choices, [&](const editing::VariationChoice& choice) {
        return !choice.in_flam3 ||
               std::ranges::count(state.editor().xform().variations, choice.variation.type, &Variation::type);
    });
    return choices;
}

void measure_variations(Driver& driver) {
    const auto choices = new_variations(driver.state);
    if (choices.size() < trials + burst) throw make_error("the first xform has too many variations already");
    std::vector<double> times, samples;
    const auto note_samples = [&] {
        const LivePicture& frame = *driver.app.display.picture();
        samples.push_back(double(frame.statistics[0].iterations) / frame.spec.width / frame.spec.height);
    };
    for (int trial = 0; trial < trials; ++trial) {
        driver.mouse_down(driver.find("Add a variation…"));
        driver.mouse_up();
        driver.await("the search field", [] { return ImGui::GetIO().WantTextInput; });
        for (const char letter : choices[trial].name) driver.app.window.on_text(unsigned(letter));
        // The pause is as long as a quick typist's, so that each variation starts a compile.
        driver.pause(0.2);
        // A finger stays on a key for longer than the picture takes to come.
        times.push_back(driver.time_to_screen([&] { driver.app.window.on_key(GLFW_KEY_ENTER, 0, GLFW_PRESS, 0); }));
        driver.app.window.on_key(GLFW_KEY_ENTER, 0, GLFW_RELEASE, 0);
        note_samples();
        driver.take_back_edits();
    }
    print_times("New variation to screen", times);
    print_row("The slowest was", choices[std::ranges::max_element(times) - times.begin()].name);
    print_row("Its first picture", fmt::format("median {:.3g} samples/pixel", spread_of(samples).median));

    // In this burst, each variation is added as soon as the last is on screen.
    times.clear();
    for (int trial = trials; trial < trials + burst; ++trial) {
        times.push_back(driver.time_to_screen([&] {
            driver.state.with_editor(&editing::Editor::undo);
            edit_xform(driver.app.ui, "Add",
                       [&](Xform& xform) { editing::add_variation(xform, choices[trial].variation); });
        }));
    }
    print_times("New variations without a pause", times);
    print_row("The slowest was", choices[trials + (std::ranges::max_element(times) - times.begin())].name);
    driver.take_back_edits();
}

} // namespace

void measure_editing(Driver& driver) {
    driver.take_back_edits();
    take_screenshots(driver);
    driver.state.quality() = max_quality;
    driver.pause();
    measure_drag(driver);
    measure_variations(driver);
}

} // namespace kiln::viewer
