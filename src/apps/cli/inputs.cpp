#include "apps/cli/inputs.hpp"

#include "util/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

void add_folder(std::vector<Input>& inputs, const fs::path& folder, const fs::path& subfolder) try {
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
        const fs::path name = entry.path().filename();
        const std::string ending = lower_case(name.extension().native());
        if (name.native().starts_with('.')) continue;
        if (is_folder(entry.path())) {
            if (!entry.is_symlink()) add_folder(inputs, entry.path(), subfolder / name);
        } else if (ending == ".flame" || ending == ".flam3") {
            inputs.push_back({entry.path(), subfolder});
        }
    }
} catch (const fs::filesystem_error& error) {
    inputs.push_back({folder, {}, fmt::format("{}: cannot read: {}", folder.string(), error.code().message())});
}

} // namespace

bool is_folder(const fs::path& path) {
    std::error_code absent;
    return fs::is_directory(path, absent);
}

std::vector<Input> list_inputs(std::span<const std::string> given) {
    std::vector<Input> inputs;
    for (const std::string& path : given) {
        const std::size_t before = inputs.size();
        if (is_folder(path))
            add_folder(inputs, path, {});
        else
            inputs.push_back({path});
        if (inputs.size() == before) inputs.push_back({path, {}, path + ": the folder has no .flame or .flam3 file"});
    }
    return inputs;
}

} // namespace kiln::cli
