#include "apps/viewer/bench/driver.hpp"

#include <GLFW/glfw3.h>

namespace kiln::viewer {
namespace {

bool grid_is_full() {
    for (std::size_t place = 0; place < BreedingGrid::children; ++place)
        if (!named_items().contains(fmt::format("child {}", place))) return false;
    return true;
}

/// The seconds from an input until all nine new thumbnails are on screen.
double time_to_grid(Driver& driver, const std::function<void()>& cause) {
    const auto before = driver.state.breeding_grid.at(0);
    const Stopwatch watch;
    cause();
    driver.await("nine mutations", [&] { return driver.state.breeding_grid.at(0) != before && grid_is_full(); });
    return watch.seconds();
}

} // namespace

void measure_breeding(Driver& driver) {
    constexpr int trials = 8;
    const Settings before = driver.state.settings;
    print_row("First nine mutations to screen",
              fmt::format("{:.1f} ms", 1000 * time_to_grid(driver, [&] { driver.press(GLFW_KEY_B); })));
    std::vector<double> times;
    for (int trial = 0; trial < trials; ++trial) {
        driver.mouse_down(driver.find("Nine more"));
        times.push_back(time_to_grid(driver, [&] { driver.mouse_up(); }));
    }
    print_times("Nine more to screen", times);
    driver.save_screenshot("viewer-breeding");
    driver.state.settings = before;
}

} // namespace kiln::viewer
