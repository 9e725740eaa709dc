#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kiln::test {

/// The checkout; $KILN_SOURCE_DIR overrides it when the tests run on another machine.
std::filesystem::path source_folder();

/// The folder that $KILN_SHARED names, with real flames under corpus/. Tests that need it skip without it.
std::optional<std::filesystem::path> shared_folder();

/// The folder of the running test program, which also holds kiln.
std::filesystem::path program_folder();

/// A new empty folder, removed with its contents at the end of the scope.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, const std::string& content) const;

private:
    std::filesystem::path path_;
};

} // namespace kiln::test
