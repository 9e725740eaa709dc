#include "apps/viewer/panels/export_dialogs.hpp"

#include "apps/viewer/widgets/file_browser.hpp"
#include "flame/limits.hpp"
#include "util/platform/files.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

struct ExportForm {
    std::array<int, 2> size{};
    double quality = 0;
    int supersample = 1;
    bool option = false;
    std::string path, problem;
    bool takes_view = false;
};

void fill_in(ExportForm& form, const ViewerState& state, const ExportKind& kind) {
    const Document& document = state.document();
    const Flame& flame = *document.flame();
    const double minimum = state.device().backend() == Backend::cuda ? kind.gpu_quality : kind.cpu_quality;
    form = {{flame.camera.width, flame.camera.height},
            std::max(flame.sampling.quality, minimum),
            flame.sampling.supersample,
            kind.option_at_first,
            starting_folder(state) / (safe_file_name(document.name(document.index())) + kind.ending)};
}

std::filesystem::path target_of(Ui& ui, const ExportKind& kind) {
    std::filesystem::path path = typed_path(ui.local<ExportForm>().path, starting_folder(ui.state));
    if (path.has_filename() && !path.has_extension()) path += kind.ending;
    return path;
}

void draw_size(ExportForm& form, const Flame& flame) {
    const auto draw_side = [](const char* name, int& side) {
        if (double pixels = side; number(name, pixels, 2, 0, "%.0f")) side = int(std::min(std::round(pixels), 1e9));
    };
    field("Size", "The frame keeps its width. Another shape shows more or less above and below.");
    ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - px(4)) / 2);
    draw_side("Width", form.size[0]);
    ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    draw_side("Height", form.size[1]);
    const std::array<std::array<int, 2>, 4> sizes{
        {{flame.camera.width, flame.camera.height}, {1920, 1080}, {3840, 2160}, {7680, 4320}}};
    constexpr std::array names{"As saved", "1080p", "4K", "8K"};
    field("");
    const auto lit = std::size_t(std::ranges::find(sizes, form.size) - sizes.begin());
    if (const auto clicked = segments(names, lit, ImGui::GetContentRegionAvail().x)) form.size = sizes.at(*clicked);
}

void draw_framing(ExportForm& form, const ViewerState& state) {
    field("Takes", "The flame's frame is what is saved, and what kiln render draws.");
    if (state.views_frame()) return text("The flame's frame, which is in view");
    constexpr std::array names{"The flame's frame", "The present view"};
    if (const auto clicked = segments(names, form.takes_view, ImGui::GetContentRegionAvail().x))
        form.takes_view = *clicked == 1;
}

void start_picture(Ui& ui, const ExportRequest& request, bool transparent) {
    ui.state.export_picture(request, transparent);
}

void start_export(Ui& ui, const ExportKind& kind) {
    auto& form = ui.local<ExportForm>();
    try {
        if (std::ranges::min(form.size) < 1 || std::ranges::max(form.size) > limits::picture_side)
            throw make_error("each side must be from 1 to {} pixels", limits::picture_side);
        if (!(form.quality > 0)) throw make_error("the quality must be above 0");
        kind.start(ui,
                   {target_of(ui, kind),
                    {form.size[0], form.size[1]},
                    form.quality,
                    form.supersample,
                    form.takes_view ? ui.state.viewpoint : Viewpoint{}},
                   form.option);
        ui.dialog = Dialog::none;
    } catch (const Error& error) {
        form.problem = error.what();
    }
}

} // namespace

void draw_export_dialog(Ui& ui) {
    draw_export_dialog_of(ui, {.dialog = Dialog::export_picture,
                               .title = "Export a picture",
                               .ending = ".png",
                               .file_help = "PNG or EXR, which also carry the flame, or JPEG.",
                               .option = "Transparent background",
                               .option_at_first = false,
                               .gpu_quality = 5000,
                               .cpu_quality = 200,
                               .start = start_picture});
}

void draw_export_dialog_of(Ui& ui, const ExportKind& kind) {
    if (!begin_dialog(kind.title, ui.dialog == kind.dialog, 560)) return;
    auto& form = ui.local<ExportForm>();
    const std::string file_id = field("File", kind.file_help);
    if (ImGui::IsWindowAppearing()) {
        fill_in(form, ui.state, kind);
        ImGui::SetKeyboardFocusHere();
    }
    const bool entered = ImGui::InputText(file_id.c_str(), &form.path,
                                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    draw_framing(form, ui.state);
    draw_size(form, *ui.state.document().flame());
    field("Quality", "Samples per pixel.");
    number("Quality", form.quality, std::max(0.005 * form.quality, 0.1), 0);
    int step = form.supersample - 1;
    if (step_slider("Supersample", step, std::max(form.supersample, 4), fmt::format("{}×", form.supersample), {}))
        form.supersample = step + 1;

    std::error_code unknown;
    const bool exists = std::filesystem::is_regular_file(target_of(ui, kind), unknown);
    if (!form.problem.empty())
        paragraph(form.problem, Font::small, colour::danger);
    else if (exists)
        paragraph("There is a file of that name already.", Font::small, colour::warning);
    else
        paragraph(fmt::format("{}It renders in the background and loses no sample, whichever mode is on show.",
                              kind.dialog == Dialog::export_picture && ui.state.animation_frame()
                                  ? "It takes the animation where it has stopped. "
                                  : ""));
    ImGui::Spacing();

    ImGui::Checkbox(kind.option, &form.option);
    const std::optional<bool> answer = dialog_buttons(exists ? "Replace" : "Export");
    if (answer == true || (entered && !exists)) start_export(ui, kind);
    if (answer == false) ui.dialog = Dialog::none;
    ImGui::EndPopup();
}

} // namespace kiln::viewer
