// The dialogs that queue a picture, several flames or a video for export.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "flame/limits.hpp"
#include "image/format.hpp"
#include "sampling/step_settings.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

enum class Subject { picture, flames, video };

struct FileFormat {
    const char *name, *extension;
    Depth depth = Depth::eight;
};

constexpr std::array picture_formats{FileFormat{"PNG", ".png"},  FileFormat{"PNG, 16 bits", ".png", Depth::sixteen},
                                     FileFormat{"JPEG", ".jpg"}, FileFormat{"OpenEXR, linear light", ".exr"},
                                     FileFormat{"PPM", ".ppm"},  FileFormat{"BMP", ".bmp"},
                                     FileFormat{"TGA", ".tga"}};
constexpr std::array video_formats{FileFormat{"MP4", ".mp4"},         FileFormat{"WebM", ".webm"},
                                   FileFormat{"MOV", ".mov"},         FileFormat{"MKV", ".mkv"},
                                   FileFormat{"Looping GIF", ".gif"}, FileFormat{"Looping WebP", ".webp"}};

/// The state of one of the dialogs. The format and most check boxes stay as they were for the next export.
template <Subject subject> struct ExportForm {
    static constexpr bool is_video = subject == Subject::video, is_one_file = subject != Subject::flames;

    RenderOptions options; ///< The size, quality and supersample. For several flames, 0 stands for each one's own.
    std::size_t format = 0;
    bool transparent = false, carries_flame = true, keeps_checkpoint = false, motion_blur = true, takes_view = false;
    std::string path, error;

    static std::span<const FileFormat> formats() {
        if (is_video) return video_formats;
        return picture_formats;
    }
    const char* extension() const { return formats()[format].extension; }
};

void fill_in(auto& form, const ViewerState& state) {
    const Document& document = state.document();
    const Flame& flame = state.flame();
    // Files often have only a preview's quality.
    const double min_quality = is_gpu(state.device()) ? (form.is_video ? 1000 : 5000) : (form.is_video ? 50 : 200);
    form.options = {.quality = std::max(flame.sampling.quality, min_quality)};
    form.transparent = state.options.transparent;
    form.takes_view = false;
    form.error.clear();
    form.path = starting_folder(state);
    if (!form.is_one_file) return;
    form.options.width = flame.camera.width;
    form.options.height = flame.camera.height;
    form.options.supersample = flame.sampling.supersample;
    form.path = starting_folder(state) / (safe_file_name(document.name(document.index())) + form.extension());
}

std::filesystem::path target_of(const auto& form, const ViewerState& state) {
    std::filesystem::path path = typed_path(form.path, starting_folder(state));
    if (form.is_one_file && path.has_filename() && !path.has_extension()) path += form.extension();
    return path;
}

/// The list follows an ending that is typed, and a choice from the list changes the ending.
void draw_format(auto& form) {
    std::filesystem::path path = form.path;
    std::string typed = form.is_one_file ? lower_case(path.extension().native()) : "";
    if (typed == ".jpeg") typed = ".jpg";
    std::vector<std::string> names;
    for (const FileFormat& format : form.formats()) {
        if (format.extension == typed && form.extension() != typed) form.format = names.size();
        names.emplace_back(format.name);
    }
    if (const auto chosen = drop_down("Format", names, form.format)) {
        form.format = *chosen;
        if (form.is_one_file && path.has_filename()) form.path = path.replace_extension(form.extension());
    }
}

void draw_size(RenderOptions& options, std::pair<int, int> as_saved) {
    field("Size", "The frame keeps its width. Another shape shows more or less above and below.");
    for (const auto& [name, side] : {std::pair{"Width", &options.width}, {"Height", &options.height}}) {
        ImGui::SetNextItemWidth(px(58));
        if (double pixels = *side; number(name, pixels, 2, 0, *side > 0 ? "%.0f" : "own"))
            *side = int(std::min(std::round(pixels), 1e9));
        ImGui::SameLine(0, px(4));
    }
    const std::array<std::pair<int, int>, 4> sizes{{as_saved, {1920, 1080}, {3840, 2160}, {7680, 4320}}};
    constexpr std::array names{"As saved", "1080p", "4K", "8K"};
    const auto selected =
        std::size_t(std::ranges::find(sizes, std::pair(options.width, options.height)) - sizes.begin());
    if (const auto clicked = segments(names, selected, ImGui::GetContentRegionAvail().x))
        std::tie(options.width, options.height) = sizes.at(*clicked);
}

void draw_quality(RenderOptions& options, bool offers_own) {
    field("Quality", "Samples per pixel. Raise it if the faint parts are grainy.");
    ImGui::SetNextItemWidth(px(offers_own ? 80 : 120));
    number("Quality", options.quality, std::max(0.005 * options.quality, 0.1), 0);
    ImGui::SameLine(0, px(14));
    text("Supersample", Font::body, colour::muted);
    ImGui::SameLine();
    constexpr std::array factors{"Own", "1×", "2×", "3×", "4×"};
    const int first = offers_own ? 0 : 1;
    if (const auto clicked = segments(std::span(factors).subspan(first), std::size_t(options.supersample - first),
                                      ImGui::GetContentRegionAvail().x))
        options.supersample = int(*clicked) + first;
}

void draw_framing(bool& takes_view) {
    field("Takes", "The flame's frame is what is saved, and what kiln render draws.");
    constexpr std::array names{"The flame's frame", "The present view"};
    if (const auto clicked = segments(names, takes_view, ImGui::GetContentRegionAvail().x)) takes_view = *clicked == 1;
}

void draw_check_box(const char* label, bool& checked, bool applies, std::string_view help) {
    bool never = false;
    ImGui::BeginDisabled(!applies);
    ImGui::Checkbox(label, applies ? &checked : &never);
    ImGui::EndDisabled();
    name_item(label);
    tooltip(help);
}

void draw_check_boxes(auto& form) {
    if (form.is_video) return draw_check_box("Motion blur", form.motion_blur, true, "");
    const ImageFormat format = format_of(std::string("name") + form.extension());
    draw_check_box("Transparent", form.transparent, holds_alpha(format), "Writes alpha in place of the background.");
    ImGui::SameLine(0, px(16));
    draw_check_box("Carry the flame", form.carries_flame, holds_genome(format),
                   "Whoever has the picture can then open its flame and edit it.");
    if (!form.is_one_file) return;
    ImGui::SameLine(0, px(16));
    draw_check_box("Keep a checkpoint", form.keeps_checkpoint, true,
                   "Saves the samples beside the picture, as a .kiln file. An export that was cancelled, or one at a "
                   "higher quality, then goes on from there.");
}

/// Judges by the live picture's speed, and takes every picture to be like the selected flame's.
double estimated_seconds(const ViewerState& state, const RenderOptions& options, double pictures) {
    constexpr double iterations_to_filter_a_cell = 10;
    const double measured = current_throughput(state.status()).iteration_rate();
    const Flame& flame = state.flame();
    const double pixels = options.width > 0 && options.height > 0 ? double(options.width) * options.height
                                                                  : double(flame.width()) * flame.height();
    const int supersample = options.supersample > 0 ? options.supersample : flame.sampling.supersample;
    const double work = options.quality * std::pow(4, zoom_of(flame, state.look())) +
                        iterations_to_filter_a_cell * supersample * supersample;
    return pictures * pixels * work / (measured > 0 ? measured : state.device().traits().typical_rate);
}

std::string summary_of(const auto& form, ViewerState& state) {
    const Player& player = state.player;
    const auto count = form.is_video      ? std::size_t(player.frame_count())
                       : form.is_one_file ? 1
                                          : state.active_pack().document().marked().size();
    const std::string what =
        form.is_video
            ? fmt::format("{} frames, which play for {:.1f} s", count, double(count) / player.frames_per_second())
        : !form.is_one_file
            ? fmt::format("{} picture{}, named after the flame{}", count, count == 1 ? "" : "s", count == 1 ? "" : "s")
        : player.flame() ? fmt::format("Frame {} of the animation", player.frame())
                         : "One picture";
    return fmt::format("{}. Rendering takes {}{}, and you can go on working.", what,
                       rough_duration(estimated_seconds(state, form.options, double(count))),
                       state.exporter.busy() ? " after the other exports" : "");
}

/// Throws Error if the export cannot be queued.
void start_export(const auto& form, ViewerState& state) {
    ExportRequest request{target_of(form, state), form.options, form.takes_view ? state.viewpoint : Viewpoint{}};
    RenderOptions& options = request.options;
    if ((form.is_one_file && std::min(options.width, options.height) < 1) ||
        std::max(options.width, options.height) > limits::picture_side)
        throw make_error("each side must be from 1 to {} pixels", limits::picture_side);
    if (!(options.quality > 0)) throw make_error("the quality must be above 0");
    if (form.is_video) return state.export_video(request, form.motion_blur);

    options.transparent = form.transparent;
    options.depth = form.formats()[form.format].depth;
    request.metadata = form.carries_flame ? Metadata::flame : Metadata::none;
    if (form.keeps_checkpoint) options.checkpoint = std::filesystem::path(request.path).replace_extension(".kiln");
    form.is_one_file ? state.export_picture(request) : state.export_marked_flames(request, form.extension());
}

template <Subject subject> void draw_export_dialog(Ui& ui) {
    ViewerState& state = ui.state;
    auto& form = ui.local<ExportForm<subject>>();
    const std::string path_id = field(form.is_one_file ? "File" : "Folder");
    if (ImGui::IsWindowAppearing()) {
        // Pausing makes the exported picture stand still, and leaves the device to the export.
        if (form.is_video || state.player.playing()) state.player.set_playing(false);
        fill_in(form, state);
        ImGui::SetKeyboardFocusHere();
    }
    const bool entered = ImGui::InputText(path_id.c_str(), &form.path,
                                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    draw_format(form);
    if (form.is_one_file && !state.views_frame()) draw_framing(form.takes_view);
    draw_size(form.options,
              form.is_one_file ? std::pair(state.flame().width(), state.flame().height()) : std::pair(0, 0));
    draw_quality(form.options, !form.is_one_file);
    draw_check_boxes(form);

    std::error_code unknown;
    const bool exists = form.is_one_file && std::filesystem::is_regular_file(target_of(form, state), unknown);
    const float note_width = ImGui::GetContentRegionAvail().x - px(210);
    if (!form.error.empty())
        paragraph(form.error, Font::small, colour::danger, note_width);
    else
        paragraph((exists ? "There is a file of that name already. " : "") + summary_of(form, state), Font::small,
                  exists ? colour::warning : colour::muted, note_width);

    const std::optional<bool> answer = dialog_buttons(exists ? "Replace" : "Export");
    if (answer == false) ui.dialog = nullptr;
    if (answer != true && (!entered || exists)) return;
    try {
        start_export(form, state);
        ui.dialog = nullptr;
    } catch (const std::exception& error) {
        form.error = message_of(error);
    }
}

} // namespace

const Dialog export_picture_dialog{"Export a picture", 580, draw_export_dialog<Subject::picture>};
const Dialog export_flames_dialog{"Export the selected flames", 580, draw_export_dialog<Subject::flames>};
const Dialog export_video_dialog{"Export a video", 580, draw_export_dialog<Subject::video>};

} // namespace kiln::viewer
