#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <cmath>

namespace kiln::viewer {
namespace {

struct SaveForm {
    FileBrowser browser;
    bool only_this_flame = false;
    std::string error;
};

void draw_overwrite_question(Ui& ui);
const Dialog overwrite_dialog{"The file has changed", 480, draw_overwrite_question};

void save_in_place(Ui& ui, bool overwrite) {
    ui.dialog = nullptr;
    try {
        if (!ui.state.documents.save(overwrite)) ui.dialog = &overwrite_dialog;
    } catch (const Error& error) {
        ui.state.documents.stay();
        ui.state.messages.error = fmt::format("Not saved: {}", error.what());
    }
}

void fill_in(SaveForm& form, const ViewerState& state) {
    const Document& document = state.document();
    const std::size_t others_modified =
        document.modified_flames().size() - (document.modified(document.index()) ? 1 : 0);
    form.only_this_flame = !document.saves_in_place() && others_modified == 0;
    form.error.clear();
    form.browser.start(starting_folder(state), {".flame", ".flam3", ".xml"},
                       safe_file_name(document.name(document.index())) + ".flame");
}

std::filesystem::path with_extension(std::filesystem::path path) {
    if (path.has_filename() && !path.has_extension()) path += ".flame";
    return path;
}

void draw_save_as(Ui& ui) {
    ViewerState& state = ui.state;
    auto& form = ui.local<SaveForm>();
    if (ImGui::IsWindowAppearing()) fill_in(form, state);
    std::optional<std::filesystem::path> chosen = form.browser.draw();

    std::error_code unknown;
    const bool exists = std::filesystem::is_regular_file(with_extension(form.browser.named()), unknown);
    if (exists) chosen.reset();
    if (!form.error.empty())
        paragraph(form.error, Font::small, colour::danger);
    else if (exists)
        paragraph("There is a file of that name already. Replacing it drops every flame that it holds.", Font::small,
                  colour::warning);
    else
        paragraph("A flame file, which flam3, Apophysis and Fractorium open too. Export makes the picture.");
    ImGui::Spacing();

    const std::string all = fmt::format("All {} flames", state.document().size());
    if (state.document().size() == 1)
        ImGui::Dummy({0, ImGui::GetFrameHeight()});
    else if (const auto clicked = segments(std::array{all.c_str(), "Only this flame"}, form.only_this_flame))
        form.only_this_flame = *clicked == 1;
    const std::optional<bool> answer = dialog_buttons(exists ? "Replace" : "Save");
    if (answer == true) chosen = form.browser.accept();
    if (answer == false) ui.dialog = nullptr;
    try {
        if (chosen) {
            state.documents.save_as(with_extension(*chosen), form.only_this_flame);
            state.settings.folder = chosen->parent_path();
            ui.dialog = nullptr;
        }
    } catch (const Error& error) {
        form.error = error.what();
    }
}

void draw_overwrite_question(Ui& ui) {
    paragraph(fmt::format("Another program has changed {} since it was read. Overwriting it drops those changes.",
                          ui.state.document().title()),
              Font::body);
    ImGui::Spacing();
    if (button("Overwrite")) save_in_place(ui, true);
    if (const auto answer = dialog_buttons("Save as…")) ui.dialog = *answer ? &save_as_dialog : nullptr;
}

void draw_unsaved_question(Ui& ui) {
    const Document& document = ui.state.document();
    const std::vector<std::size_t> modified = document.modified_flames();
    paragraph(modified.size() == 1 ? fmt::format("{} has changes that are not saved.", document.name(modified[0]))
                                   : fmt::format("{} flames have changes that are not saved.", modified.size()),
              Font::body);
    ImGui::Spacing();
    const bool discarded = button("Discard changes");
    std::optional<bool> answer = dialog_buttons("Save");
    if (key_pressed(ImGuiKey_Enter) && !ImGui::IsWindowAppearing()) answer = true;
    if (discarded || answer) ui.dialog = nullptr;
    if (discarded) ui.state.documents.leave_without_saving();
    if (answer == false) ui.state.documents.stay();
    if (answer == true) save(ui);
}

void draw_export_question(Ui& ui) {
    ViewerState& state = ui.state;
    paragraph(fmt::format("{} is {:.0f}% done. If you quit now, it is not written.",
                          excerpt(state.exporter.path().filename().string()),
                          std::floor(100 * state.exporter.progress())),
              Font::body);
    ImGui::Spacing();
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
    if (const std::optional<bool> answer = dialog_buttons("Quit")) state.answer_about_export(*answer);
}

const Dialog unsaved_dialog{"Save your changes?", 480, draw_unsaved_question};
const Dialog stop_export_dialog{"Stop the export?", 480, draw_export_question};

} // namespace

const Dialog save_as_dialog{"Save as", 620, draw_save_as};

void save(Ui& ui) {
    if (ui.state.document().saves_in_place())
        save_in_place(ui, false);
    else
        ui.dialog = &save_as_dialog;
}

void ask_pending_question(Ui& ui) {
    if (ui.state.asking_to_stop_export())
        ui.dialog = &stop_export_dialog;
    else if (ui.dialog == &stop_export_dialog)
        ui.dialog = nullptr;
    const bool is_answering =
        ui.dialog == &save_as_dialog || ui.dialog == &overwrite_dialog || ui.dialog == &stop_export_dialog;
    if (ui.state.documents.asking_to_save() && !is_answering) ui.dialog = &unsaved_dialog;
}

} // namespace kiln::viewer
