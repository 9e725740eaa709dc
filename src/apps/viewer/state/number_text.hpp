#pragma once
// ModeStatistics as people read them.

#include "apps/viewer/rendering/mode_statistics.hpp"

#include <string>

namespace kiln::viewer {

/// "1,234,567"
std::string with_commas(u64 count);

/// Three figures and a prefix: "12.3 G".
std::string abbreviated(double value);

/// "58.1%". Only nothing at all is "0%".
std::string percentage(double share);

/// What a comparison of two modes found, for someone who has never heard of a data race.
std::string comparison_summary(Mode first, const ModeRecord& of_first, Mode second, const ModeRecord& of_second);

} // namespace kiln::viewer
