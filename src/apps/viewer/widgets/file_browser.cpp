#include "apps/viewer/widgets/file_browser.hpp"

#include "apps/viewer/state/viewer_state.hpp"
#include "apps/viewer/widgets/widgets.hpp"
#include "util/platform/user_folders.hpp"
#include "util/text.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

namespace kiln::viewer {

namespace fs = std::filesystem;

fs::path starting_folder(const ViewerState& state) {
    std::error_code error;
    for (const fs::path& folder : {state.document().path().parent_path(), fs::path(state.settings.folder)})
        if (fs::is_directory(folder, error)) return fs::absolute(folder, error);
    return fs::current_path(error);
}

fs::path typed_path(const std::string& typed, const fs::path& folder) {
    const std::string home = home_folder();
    if (!home.empty() && (typed == "~" || typed.starts_with("~/"))) return home + typed.substr(1);
    return folder / typed;
}

void FileBrowser::start(const fs::path& folder, std::vector<std::string> extensions, const std::string& name) {
    extensions_ = std::move(extensions);
    typed_ = suggested_ = name;
    wants_keyboard_ = true;
    list(folder);
}

void FileBrowser::list(const fs::path& folder) {
    std::error_code error, unreadable;
    folder_ = fs::weakly_canonical(folder, error);
    entries_.clear();
    for (fs::directory_iterator entry(folder_, error); !error && entry != end(entry); entry.increment(error)) {
        const bool is_folder = entry->is_directory(unreadable);
        const std::string name = entry->path().filename();
        const bool wanted =
            is_folder || std::ranges::count(extensions_, lower_case(entry->path().extension().string()));
        if (all_files_ || (wanted && !name.starts_with('.'))) entries_.push_back({name, is_folder});
    }
    std::ranges::sort(entries_, {},
                      [](const Entry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
    error_ = error ? error.message() : "";
}

std::optional<fs::path> FileBrowser::accept() {
    if (typed_.empty()) return std::nullopt;
    if (std::error_code error; !fs::is_directory(named(), error)) return named();
    list(named());
    typed_ = suggested_;
    return std::nullopt;
}

/// Returns whether an entry was double-clicked.
bool FileBrowser::draw_entries() {
    bool chosen = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::inset);
    ImGui::BeginChild("entries", {0, std::clamp(ImGui::GetIO().DisplaySize.y - px(280), px(80), px(360))}, true);
    if (entries_.empty()) text(error_.empty() ? "No such files here" : error_, Font::body, colour::muted);
    draw_visible_rows(entries_.size(), -1, [&](std::size_t index) {
        const Entry& entry = entries_[index];
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetContentRegionAvail().x;
        ImGui::PushID(int(index));
        if (ImGui::Selectable("##entry", entry.name == typed_, ImGuiSelectableFlags_AllowDoubleClick)) {
            typed_ = entry.name;
            chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::PopID();
        name_item(entry.name);
        text_at(corner, entry.is_folder ? entry.name + "/" : entry.name, Font::body,
                entry.is_folder ? colour::accent : colour::text, width);
    });
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return chosen;
}

std::optional<fs::path> FileBrowser::draw() {
    if (button("↑ Up")) list(folder_.parent_path());
    ImGui::SameLine();
    text_at(ImGui::GetCursorScreenPos() + px(0, 5), folder_.string(), Font::body, colour::muted,
            ImGui::GetContentRegionAvail().x);
    ImGui::NewLine();
    bool chosen = draw_entries();

    if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##name", "A name or a path", &typed_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
        chosen = true;
        ImGui::SetKeyboardFocusHere(-1);
    }
    return chosen ? accept() : std::nullopt;
}

void FileBrowser::draw_all_files_box() {
    if (ImGui::Checkbox("All files", &all_files_)) list(folder_);
}

} // namespace kiln::viewer
