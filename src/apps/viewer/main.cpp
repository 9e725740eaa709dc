#include "apps/viewer/app.hpp"
#include "apps/viewer/arguments.hpp"

namespace kiln::viewer {
namespace {

void view(const Options& options) {
    const std::filesystem::path stored = settings_path();
    App app(options, load_settings(stored));
    while (!app.state.documents.closed()) app.step();

    Settings settings = app.state.settings_to_keep();
    app.window.remember_geometry(settings);
    try {
        if (!stored.empty()) save_settings(stored, settings);
    } catch (const Error& error) {
        fmt::print(stderr, "kiln view: the settings were not saved: {}\n", error.what());
    }
}

} // namespace
} // namespace kiln::viewer

int main(int argc, char** argv) {
    return kiln::viewer::run_with_options(
        argc, argv, "kiln view", "Shows flames live, and compares the accumulation modes.", kiln::viewer::view);
}
