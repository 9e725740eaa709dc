#pragma once
// The options and checks that every subcommand's outputs share.

#include "apps/common/command_line.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_guard.hpp"
#include "util/warning.hpp"

namespace kiln::cli {

void add_force(CLI::App& command, bool& force);
void add_no_metadata(CLI::App& command, bool& no_metadata);

/// Claims the path from the guard, and keeps messages out of it if it is the same stream as stderr.
void claim_output(OutputGuard& guard, const std::filesystem::path& path, FileKind kind);

/// The warning for a transparent render into a format without alpha.
Warning no_alpha_warning(const std::filesystem::path& path);

} // namespace kiln::cli
