#include "support/folders.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace kiln::test {

std::filesystem::path source_folder() {
    const char* moved = std::getenv("KILN_SOURCE_DIR");
    return moved ? moved : KILN_SOURCE_DIR;
}

std::optional<std::filesystem::path> shared_folder() {
    const char* folder = std::getenv("KILN_SHARED");
    if (!folder) return std::nullopt;
    return folder;
}

std::filesystem::path program_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "kiln-test-XXXXXX";
    if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
}

} // namespace kiln::test
