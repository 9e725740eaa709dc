#pragma once
// Formats statistics for people to read.

#include "apps/viewer/rendering/mode_statistics.hpp"

#include <string>

namespace kiln::viewer {

/// A count such as "1,234,567".
std::string with_commas(u64 count);

/// Three digits and an SI prefix, such as "12.3 G".
std::string abbreviated(double value);

/// A fraction such as "58.1%". Only exactly 0 gives "0%".
std::string percentage(double fraction);

/// What a comparison of two modes found, for someone who has never heard of a data race.
std::string comparison_summary(Mode first, const ModeRecord& of_first, Mode second, const ModeRecord& of_second);

} // namespace kiln::viewer
