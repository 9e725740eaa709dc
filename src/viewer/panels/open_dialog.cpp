#include "base/text.hpp"
#include "viewer/panels/ui.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>

namespace kiln::viewer {
namespace {

namespace fs = std::filesystem;

bool may_hold_flames(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".flame" || extension == ".flam3" || extension == ".xml" || extension == ".png";
}

void list_folder(OpenForm& form, const fs::path& folder) {
    std::error_code error, unreadable;
    form.folder = fs::weakly_canonical(folder, error);
    form.entries.clear();
    form.typed.clear();
    for (fs::directory_iterator entry(form.folder, error); !error && entry != end(entry); entry.increment(error)) {
        const bool is_folder = entry->is_directory(unreadable);
        const std::string name = entry->path().filename();
        if (form.all_files || (!name.starts_with('.') && (is_folder || may_hold_flames(name))))
            form.entries.push_back({name, is_folder});
    }
    std::ranges::sort(form.entries, {},
                      [](const OpenForm::Entry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
    form.problem = error ? error.message() : "";
}

/// Goes into a folder or opens a file.
void follow(Ui& ui, const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return list_folder(ui.open_form, path);
    ui.session.settings.folder = path.parent_path();
    ui.session.open(path);
    ui.dialog = Dialog::none;
}

/// Returns the name of the entry to follow, if one was chosen.
std::optional<std::string> draw_entries(OpenForm& form) {
    std::optional<std::string> chosen;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::well);
    ImGui::BeginChild("entries", {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(250), px(80), px(360))}, true);
    if (form.entries.empty()) text(form.problem.empty() ? "No flames here" : form.problem, Font::body, colour::muted);
    ImGuiListClipper clipper;
    clipper.Begin(int(form.entries.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const OpenForm::Entry& entry = form.entries[std::size_t(index)];
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            const float width = ImGui::GetContentRegionAvail().x;
            ImGui::PushID(index);
            if (ImGui::Selectable("##entry", entry.name == form.typed, ImGuiSelectableFlags_AllowDoubleClick)) {
                form.typed = entry.name;
                if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) chosen = entry.name;
            }
            ImGui::PopID();
            landmark(entry.name);
            text_at(corner, entry.is_folder ? entry.name + "/" : entry.name, Font::body,
                    entry.is_folder ? colour::accent : colour::text, width);
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return chosen;
}

} // namespace

fs::path starting_folder(const Session& session) {
    std::error_code error;
    for (const fs::path& folder : {session.document().path().parent_path(), fs::path(session.settings.folder)})
        if (fs::is_directory(folder, error)) return fs::absolute(folder, error);
    return fs::current_path(error);
}

fs::path typed_path(const std::string& typed, const fs::path& folder) {
    const char* home = std::getenv("HOME");
    if (home && (typed == "~" || typed.starts_with("~/"))) return home + typed.substr(1);
    return folder / typed;
}

void draw_open_dialog(Ui& ui) {
    if (!begin_dialog("Open a flame", ui.dialog == Dialog::open, 620)) return;
    OpenForm& form = ui.open_form;
    const bool appearing = ImGui::IsWindowAppearing();
    if (appearing) list_folder(form, starting_folder(ui.session));

    if (button("↑ Up")) list_folder(form, form.folder.parent_path());
    ImGui::SameLine();
    text_at(ImGui::GetCursorScreenPos() + px(0, 5), form.folder.string(), Font::body, colour::muted,
            ImGui::GetContentRegionAvail().x);
    ImGui::NewLine();
    std::optional<std::string> chosen = draw_entries(form);

    if (appearing) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##name", "A name or a path", &form.typed, ImGuiInputTextFlags_EnterReturnsTrue)) {
        chosen = form.typed;
        ImGui::SetKeyboardFocusHere(-1);
    }
    if (ImGui::Checkbox("All files", &form.all_files)) list_folder(form, form.folder);
    const std::optional<bool> answer = dialog_buttons("Open");
    if (answer == true) chosen = form.typed;
    if (answer == false) ui.dialog = Dialog::none;

    if (chosen && !chosen->empty()) follow(ui, typed_path(*chosen, form.folder));
    ImGui::EndPopup();
}

} // namespace kiln::viewer
