#pragma once
// The files and folders that a command is given.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace kiln::cli {

struct Input {
    std::filesystem::path path;
    std::filesystem::path subfolder; ///< Where the file lies in the folder that was given; empty if it is at the top.
    std::string error;               ///< Why a folder at `path` gave no files; empty for a file.
};

bool is_folder(const std::filesystem::path& path);

/// Puts in each folder's place the .flame and .flam3 files in it and below it, by name. Hidden ones are left out, and
/// links to folders are not followed.
std::vector<Input> list_inputs(std::span<const std::string> given);

} // namespace kiln::cli
