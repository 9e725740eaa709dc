#pragma once

#include "apps/viewer/panels/ui.hpp"

namespace kiln::viewer {

inline constexpr const char* breeding_tab = "Breed";

void draw_breeding_panel(Ui& ui);
/// Over the viewport from `top` down, while that tab is chosen. Returns whether it is shown.
bool draw_breeding_grid(Ui& ui, double top);

void toggle_breeding_grid(Ui& ui);
void make_random_flame(Ui& ui);

} // namespace kiln::viewer
