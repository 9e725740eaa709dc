#pragma once
// The folder listing and name field that the file dialogs share.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln::viewer {

class ViewerState;

/// The folder that file dialogs start in.
std::filesystem::path starting_folder(const ViewerState& state);
/// Resolves a typed path against a folder, and expands a leading `~`.
std::filesystem::path typed_path(const std::string& typed, const std::filesystem::path& folder);

/// Shows a folder's entries above a field for a name.
class FileBrowser {
public:
    /// Lists the files that have one of `extensions`, and gives the field the keyboard.
    void start(const std::filesystem::path& folder, std::vector<std::string> extensions, const std::string& name = {});

    /// Returns a file that was double-clicked or entered.
    std::optional<std::filesystem::path> draw();
    /// Returns the file that the field names. If the field names a folder, that is listed instead.
    std::optional<std::filesystem::path> accept();
    void draw_all_files_box();

    std::filesystem::path named() const { return typed_path(typed_, folder_); }

private:
    struct Entry {
        std::string name;
        bool is_folder;
    };

    void list(const std::filesystem::path& folder);
    bool draw_entries();

    std::filesystem::path folder_;
    std::vector<std::string> extensions_;
    std::vector<Entry> entries_;
    std::string typed_, suggested_, error_;
    bool all_files_ = false, wants_keyboard_ = false;
};

} // namespace kiln::viewer
