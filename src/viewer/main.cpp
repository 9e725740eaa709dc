#include "viewer/window/app.hpp"
#include "viewer/window/command_line.hpp"

int main(int argc, char** argv) {
    using namespace kiln::viewer;
    return run_with_options(argc, argv, "kiln view", "Shows flames live, and compares the accumulation modes.",
                            [](const Options& options) {
                                const std::filesystem::path stored = settings_path();
                                App app(options, load_settings(stored));
                                while (!app.window.closing()) app.step();
                                app.window.remember_geometry(app.session.settings);
                                try {
                                    if (!stored.empty()) save_settings(stored, app.session.settings);
                                } catch (const kiln::Error& error) {
                                    fmt::print(stderr, "kiln view: the settings were not saved: {}\n", error.what());
                                }
                            });
}
