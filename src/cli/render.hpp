#pragma once

#include "cli/options.hpp"

namespace kiln::cli {

struct RenderOptions {
    std::string file, output, stats;
    std::optional<std::string> which; ///< An index, a name or "all".
    FlameOptions flame;
    DeviceOptions device{.kernel = Specialise::when_it_pays};
    Mode mode = Mode::automatic;
    bool transparent = false;
};

/// One picture that was written.
struct RenderRecord {
    std::size_t index = 0;
    std::string name;
    std::filesystem::path path;
    Statistics statistics;
    double filter_seconds = 0, encode_seconds = 0;
};

void add_render(Subcommand& program);

} // namespace kiln::cli
