#pragma once

#include "apps/viewer/rendering/modes.hpp"
#include "render/interface/options.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln::viewer {

inline constexpr int min_window_width = 700, min_window_height = 400, max_window_side = 16384;
inline constexpr double min_quality = 1, max_quality = 1e6;
inline constexpr double min_ui_scale = 0.5, max_ui_scale = 3;
inline constexpr double max_jitter = 16;
inline constexpr int max_box_muller_rounds = 64;

inline constexpr std::size_t max_recent_files = 10;
/// The value of Settings::sidebar_tab that stands for the Accumulation workspace.
inline constexpr const char* accumulation_tab = "Accumulation";

/// A way to show the frame. `shade` darkens what is outside it, from 0 to 255.
struct FrameStyle {
    const char* name;
    int shade;
};
/// The first style shows the frame only while the view differs from it, and in the Frame tab.
inline constexpr std::array<FrameStyle, 4> frame_styles{
    {{"When needed", 0}, {"Outline", 0}, {"Dim outside", 170}, {"Hide outside", 255}}};

/// Lines across the frame, at this fraction of each side from both of its ends; 0 for none.
struct GuideStyle {
    const char* name;
    double fraction;
};
inline constexpr std::array<GuideStyle, 4> guide_styles{
    {{"None", 0}, {"Middle", 0.5}, {"Thirds", 1.0 / 3}, {"Golden section", 0.381966}}};

/// What the command line sets, for one run.
struct Options {
    std::string file, flame;
    std::optional<std::array<int, 2>> window_size;
    std::optional<double> quality;
    std::optional<Mode> mode;
    DeviceOptions device;
    RenderOptions render;
};

/// What is remembered from one run to the next. docs/viewer.md describes the stored form.
struct Settings {
    int window_width = 1440, window_height = 900;
    std::optional<std::array<int, 2>> window_position;
    bool maximised = false;
    double ui_scale = 1; ///< Multiplies the monitor's own scale.

    bool show_sidebar = true, show_flames = true;
    std::string sidebar_tab = "Picture"; ///< A tab of the Create workspace, or `accumulation_tab`.

    Mode mode = Mode::automatic, rival = Mode::racy;
    double gpu_quality = 50'000, cpu_quality = 500;
    bool snap = false;
    std::vector<std::string> palette_packs; ///< The files that have been added to the palette browser.
    std::string folder;                     ///< The folder that a file dialog was last in.
    std::vector<std::string> recent_files;  ///< The latest first.
    int frame_style = 0, guides = 0;        ///< Indices into frame_styles and guide_styles.
    std::vector<std::string> favourite_variations;

    bool operator==(const Settings&) const = default;
};

/// The file kiln/viewer.json in the user's config folder; empty if the user has none.
std::filesystem::path settings_path();

/// A key that is missing, damaged or out of range takes its default.
Settings load_settings(const std::filesystem::path& path);

/// Keeps any keys in the file that this release does not know. Throws Error.
void save_settings(const std::filesystem::path& path, const Settings& settings);

} // namespace kiln::viewer
