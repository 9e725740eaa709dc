#include "apps/viewer/state/settings.hpp"

#include "util/platform/files.hpp"
#include "util/platform/user_folders.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

namespace kiln::viewer {
namespace {

using nlohmann::json;

constexpr int format_version = 1;

/// Calls `field(key, value)`, or `field(key, value, minimum, maximum)`, for each stored setting.
template <class AnySettings, class Field> void for_each_field(AnySettings& settings, const Field& field) {
    field("window_width", settings.window_width, min_window_width, max_window_side);
    field("window_height", settings.window_height, min_window_height, max_window_side);
    field("window_position", settings.window_position);
    field("maximised", settings.maximised);
    field("ui_scale", settings.ui_scale, min_ui_scale, max_ui_scale);
    field("show_sidebar", settings.show_sidebar);
    field("show_flames", settings.show_flames);
    field("sidebar_tab", settings.sidebar_tab);
    field("mode", settings.mode);
    field("rival", settings.rival);
    field("gpu_quality", settings.gpu_quality, min_quality, max_quality);
    field("cpu_quality", settings.cpu_quality, min_quality, max_quality);
    field("snap", settings.snap);
    field("palette_packs", settings.palette_packs);
    field("folder", settings.folder);
    field("recent_files", settings.recent_files);
    field("frame_style", settings.frame_style, 0, int(frame_styles.size()) - 1);
    field("guides", settings.guides, 0, int(guide_styles.size()) - 1);
    field("favourite_variations", settings.favourite_variations);
}

template <class T> json encode(const T& value) { return value; }
template <class T> json encode(const std::optional<T>& value) { return value ? json(*value) : json(); }
json encode(Mode mode) { return name_of(mode); }

template <class T> void decode(const json& stored, T& value) { value = stored.get<T>(); }
template <class T> void decode(const json& stored, std::optional<T>& value) { value = stored.get<T>(); }
template <class T> void decode(const json& stored, T& value, T minimum, T maximum) {
    if (const auto number = stored.get<double>(); number >= minimum && number <= maximum) value = T(number);
}
void decode(const json& stored, Mode& mode) {
    for (const ModeChoice& choice : mode_choices)
        if (stored == encode(choice.mode)) mode = choice.mode;
}

json read_object(const std::filesystem::path& path) {
    json stored = json::parse(std::ifstream(path), nullptr, false);
    return stored.is_object() ? stored : json::object();
}

} // namespace

std::filesystem::path settings_path() { return user_config.path_of("viewer.json"); }

Settings load_settings(const std::filesystem::path& path) {
    Settings settings;
    const json stored = read_object(path);
    for_each_field(settings, [&](const char* key, auto& value, auto... range) {
        try {
            decode(stored.at(key), value, range...);
        } catch (const json::exception&) {
            // A missing or damaged key leaves the default in place.
        }
    });
    return settings;
}

void save_settings(const std::filesystem::path& path, const Settings& settings) {
    json stored = read_object(path);
    stored.emplace("version", format_version);
    for_each_field(settings, [&](const char* key, const auto& value, auto...) { stored[key] = encode(value); });
    std::error_code reported_by_write_file;
    std::filesystem::create_directories(path.parent_path(), reported_by_write_file);
    write_file(path, stored.dump(2, ' ', false, json::error_handler_t::replace) + "\n");
}

} // namespace kiln::viewer
