#include "apps/cli/outputs.hpp"

#include "apps/common/console.hpp"

namespace kiln::cli {

void add_force(CLI::App& command, bool& force) {
    command.add_flag("--force", force, "Lets an output replace any file, even an input or a flame file");
}

void add_no_metadata(CLI::App& command, bool& no_metadata) {
    command.add_flag("--no-metadata", no_metadata, "Leaves the flame and the settings out of pictures");
}

void claim_output(OutputGuard& guard, const std::filesystem::path& path, FileKind kind) {
    guard.claim(path, kind);
    keep_messages_out_of(path);
}

Warning no_alpha_warning(const std::filesystem::path& path) {
    return {.message = fmt::format("a {} file cannot be transparent, so the flame's background is drawn",
                                   path.extension().string())};
}

} // namespace kiln::cli
