#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "flame/limits.hpp"
#include "util/platform/files.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

/// What differs between the dialogs for a picture and for a video.
struct ExportKind {
    bool is_video;
    const char *extension, *file_help;
    const char* check_box_label;
    double gpu_quality, cpu_quality; ///< The least quality to suggest, since files often have only a preview's.
};

constexpr ExportKind picture_export{
    false, ".png", "PNG or EXR, which also carry the flame, or JPEG.", "Transparent background", 5000, 200};
constexpr ExportKind video_export{true,          ".mp4", "MP4, MOV, MKV or WebM. It needs the program ffmpeg.",
                                  "Motion blur", 1000,   50};

struct ExportForm {
    RenderOptions options; ///< The size, quality and supersample.
    bool checked = false, takes_view = false;
    std::string path, error;
};

void fill_in(ExportForm& form, const ViewerState& state, const ExportKind& kind) {
    const Document& document = state.document();
    const Flame& flame = state.flame();
    const double suggested = is_gpu(state.device()) ? kind.gpu_quality : kind.cpu_quality;
    form = {.options = {flame.camera.width, flame.camera.height, std::max(flame.sampling.quality, suggested),
                        flame.sampling.supersample},
            .checked = kind.is_video,
            .path = starting_folder(state) / (safe_file_name(document.name(document.index())) + kind.extension)};
}

std::filesystem::path target_of(Ui& ui, const ExportKind& kind) {
    std::filesystem::path path = typed_path(ui.local<ExportForm>().path, starting_folder(ui.state));
    if (path.has_filename() && !path.has_extension()) path += kind.extension;
    return path;
}

void draw_size(RenderOptions& options, const Flame& flame) {
    const auto draw_side = [](const char* name, int& side) {
        if (double pixels = side; number(name, pixels, 2, 0, "%.0f")) side = int(std::min(std::round(pixels), 1e9));
    };
    field("Size", "The frame keeps its width. Another shape shows more or less above and below.");
    ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - px(4)) / 2);
    draw_side("Width", options.width);
    ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    draw_side("Height", options.height);
    const std::array<std::pair<int, int>, 4> sizes{
        {{flame.camera.width, flame.camera.height}, {1920, 1080}, {3840, 2160}, {7680, 4320}}};
    constexpr std::array names{"As saved", "1080p", "4K", "8K"};
    field("");
    const auto selected =
        std::size_t(std::ranges::find(sizes, std::pair(options.width, options.height)) - sizes.begin());
    if (const auto clicked = segments(names, selected, ImGui::GetContentRegionAvail().x))
        std::tie(options.width, options.height) = sizes.at(*clicked);
}

void draw_framing(ExportForm& form, const ViewerState& state) {
    field("Takes", "The flame's frame is what is saved, and what kiln render draws.");
    if (state.views_frame()) return text("The flame's frame, which is in view");
    constexpr std::array names{"The flame's frame", "The present view"};
    if (const auto clicked = segments(names, form.takes_view, ImGui::GetContentRegionAvail().x))
        form.takes_view = *clicked == 1;
}

void start_export(Ui& ui, const ExportKind& kind) {
    auto& form = ui.local<ExportForm>();
    RenderOptions& options = form.options;
    try {
        if (std::min(options.width, options.height) < 1 ||
            std::max(options.width, options.height) > limits::picture_side)
            throw make_error("each side must be from 1 to {} pixels", limits::picture_side);
        if (!(options.quality > 0)) throw make_error("the quality must be above 0");
        options.transparent = form.checked && !kind.is_video;
        const ExportRequest request{target_of(ui, kind), options, form.takes_view ? ui.state.viewpoint : Viewpoint{}};
        kind.is_video ? ui.state.export_video(request, form.checked) : ui.state.export_picture(request);
        ui.dialog = nullptr;
    } catch (const Error& error) {
        form.error = error.what();
    }
}

template <const ExportKind& kind> void draw_export_dialog(Ui& ui) {
    auto& form = ui.local<ExportForm>();
    const std::string file_id = field("File", kind.file_help);
    if (ImGui::IsWindowAppearing()) {
        // Pausing makes the exported picture stand still, and leaves the device to the export.
        if (kind.is_video || ui.state.player.playing()) ui.state.player.set_playing(false);
        fill_in(form, ui.state, kind);
        ImGui::SetKeyboardFocusHere();
    }
    const bool entered = ImGui::InputText(file_id.c_str(), &form.path,
                                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    draw_framing(form, ui.state);
    draw_size(form.options, ui.state.flame());
    field("Quality", "Samples per pixel.");
    number("Quality", form.options.quality, std::max(0.005 * form.options.quality, 0.1), 0);
    int &supersample = form.options.supersample, step = supersample - 1;
    if (step_slider("Supersample", step, std::max(supersample, 4), fmt::format("{}×", supersample), {}))
        supersample = step + 1;

    std::error_code unknown;
    const bool exists = std::filesystem::is_regular_file(target_of(ui, kind), unknown);
    if (!form.error.empty())
        paragraph(form.error, Font::small, colour::danger);
    else if (exists)
        paragraph("There is a file of that name already.", Font::small, colour::warning);
    else
        paragraph(fmt::format(
            "{}It renders in the background and loses no sample, whichever mode is on show.",
            !kind.is_video && ui.state.player.flame() ? "It takes the animation where it has stopped. " : ""));
    ImGui::Spacing();

    ImGui::Checkbox(kind.check_box_label, &form.checked);
    const std::optional<bool> answer = dialog_buttons(exists ? "Replace" : "Export");
    if (answer == true || (entered && !exists)) start_export(ui, kind);
    if (answer == false) ui.dialog = nullptr;
}

} // namespace

const Dialog export_picture_dialog{"Export a picture", 560, draw_export_dialog<picture_export>};
const Dialog export_video_dialog{"Export a video", 560, draw_export_dialog<video_export>};

} // namespace kiln::viewer
