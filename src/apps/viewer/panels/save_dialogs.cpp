#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

struct SaveForm {
    FileBrowser browser;
    bool only_this_flame = false;
};

/// The pack that the dialogs are about. The second pack needs one only when it has a question.
DocumentController& pack_in_question(ViewerState& state) {
    DocumentController& second = state.second_pack;
    return second.asking_to_save() || second.asking_to_overwrite() || second.leaves_after_saving() ? second
                                                                                                   : state.documents;
}

void save_pack(Ui& ui, DocumentController& pack) {
    if (pack.document().saves_in_place())
        pack.save();
    else
        ui.dialog = &save_as_dialog;
}

void fill_in(SaveForm& form, const ViewerState& state, const Document& document) {
    form.only_this_flame = !document.saves_in_place() && !document.has_other_edits();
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
    DocumentController& pack = pack_in_question(state);
    if (ImGui::IsWindowAppearing()) fill_in(form, state, pack.document());
    std::optional<std::filesystem::path> chosen = form.browser.draw();

    std::error_code unknown;
    const bool exists = std::filesystem::is_regular_file(with_extension(form.browser.named()), unknown);
    if (exists) chosen.reset();
    if (exists)
        paragraph("There is a file of that name already. Replacing it drops every flame that it holds.", Font::small,
                  colour::warning);
    else
        paragraph("A flame file, which flam3, Apophysis and Fractorium open too. Export makes the picture.");
    ImGui::Spacing();

    const std::string all = fmt::format("All {} flames", pack.document().size());
    if (pack.document().size() == 1)
        ImGui::Dummy({0, ImGui::GetFrameHeight()});
    else if (const auto clicked = segments(std::array{all.c_str(), "Only this flame"}, form.only_this_flame))
        form.only_this_flame = *clicked == 1;
    const std::optional<bool> answer = dialog_buttons(exists ? "Replace" : "Save");
    if (answer == true) chosen = form.browser.accept();
    if (answer == false) ui.dialog = nullptr;
    if (!chosen) return;
    pack.save({with_extension(*chosen), form.only_this_flame});
    state.settings.folder = chosen->parent_path();
    ui.dialog = nullptr;
}

void draw_overwrite_question(Ui& ui) {
    DocumentController& pack = pack_in_question(ui.state);
    paragraph(fmt::format("Another program has changed {} since it was read. Overwriting it drops those changes.",
                          pack.document().title()),
              Font::body);
    ImGui::Spacing();
    if (button("Overwrite")) pack.save({.overwrite = true});
    const std::optional<bool> answer = dialog_buttons("Save as…");
    if (answer == true) ui.dialog = &save_as_dialog;
    if (answer == false) pack.stay();
}

void draw_wait_for_save(Ui& ui) {
    DocumentController& pack = pack_in_question(ui.state);
    paragraph(pack.document().title() + " closes as soon as it is written.", Font::body);
    ImGui::Spacing();
    if (button("Keep it open")) pack.stay();
}

void draw_unsaved_question(Ui& ui) {
    DocumentController& pack = pack_in_question(ui.state);
    const Document& document = pack.document();
    paragraph(fmt::format("{} has changes that are not saved.",
                          document.has_other_edits() || &pack != &ui.state.documents ? document.title()
                                                                                     : document.name(document.index())),
              Font::body);
    ImGui::Spacing();
    const bool discarded = button("Discard changes");
    std::optional<bool> answer = dialog_buttons("Save");
    if (key_pressed(ImGuiKey_Enter) && !ImGui::IsWindowAppearing()) answer = true;
    if (discarded || answer) ui.dialog = nullptr;
    if (discarded) pack.leave_without_saving();
    if (answer == false) pack.stay();
    if (answer == true) save_pack(ui, pack);
}

void draw_export_question(Ui& ui) {
    ViewerState& state = ui.state;
    paragraph(export_status(state.exporter), Font::body);
    paragraph("If you quit now, what is not finished is not written.", Font::body);
    ImGui::Spacing();
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
    if (const std::optional<bool> answer = dialog_buttons("Quit")) state.answer_about_export(*answer);
}

const Dialog unsaved_dialog{"Save your changes?", 480, draw_unsaved_question};
const Dialog overwrite_dialog{"The file has changed", 480, draw_overwrite_question};
const Dialog wait_dialog{"Saving", 480, draw_wait_for_save};
const Dialog stop_export_dialog{"Stop the export?", 480, draw_export_question};

} // namespace

const Dialog save_as_dialog{"Save as", 620, draw_save_as};

void save(Ui& ui) { save_pack(ui, ui.state.documents); }

void ask_pending_question(Ui& ui) {
    const DocumentController& pack = pack_in_question(ui.state);
    const Dialog* question = ui.state.asking_to_stop_export() ? &stop_export_dialog
                             : pack.asking_to_overwrite()     ? &overwrite_dialog
                             : pack.leaves_after_saving()     ? &wait_dialog
                             : pack.asking_to_save()          ? &unsaved_dialog
                                                              : nullptr;
    const bool shows_question = std::ranges::count(
        std::array{&stop_export_dialog, &overwrite_dialog, &wait_dialog, &unsaved_dialog}, ui.dialog);
    // Save as is one of the answers to the questions about a file.
    const bool is_answering = ui.dialog == &save_as_dialog && question != &stop_export_dialog;
    if ((question || shows_question) && !is_answering) ui.dialog = question;
}

} // namespace kiln::viewer
