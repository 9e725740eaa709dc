#pragma once
// The part that the file dialogs share.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln::viewer {

class ViewerState;

/// Where the file dialogs begin.
std::filesystem::path starting_folder(const ViewerState& state);
/// What a path typed into one of them means.
std::filesystem::path typed_path(const std::string& typed, const std::filesystem::path& folder);

/// A folder's entries above a field for a name.
class FileBrowser {
public:
    /// Lists the files that have one of `extensions`, and gives the field the keyboard.
    void start(const std::filesystem::path& folder, std::vector<std::string> extensions, const std::string& name = {});

    /// Returns a file that was double-clicked or entered.
    std::optional<std::filesystem::path> draw();
    /// Returns the file that the field names. If that is a folder, it goes there instead.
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
    std::string typed_, suggested_, problem_;
    bool all_files_ = false, wants_keyboard_ = false;
};

} // namespace kiln::viewer
