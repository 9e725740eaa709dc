#pragma once
// flam3's programs take their options from the environment.

#include "util/kernel/portable.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kiln::flam3 {

/// The release of flam3 that these programs follow, and Kiln's own.
std::string version();

std::optional<std::string> variable(const char* name);

/// As lenient as flam3: the integer 1.7 is 1, and junk is 0. Junk gets a warning.
int integer(const char* name, int unset);
double real(const char* name, double unset);

/// Throws Error unless the value is above 0.
double positive(const char* name, double unset);

/// From `seed` and `isaac_seed`. New in every run unless the variable `required`, one of the two, is set.
u64 seed_from(const char* required);

void warn(std::string_view message);

/// Warns if the variable is set, unless to the value that does nothing. `instead` says what happens.
void warn_if_set(const char* name, std::optional<double> default_value, std::string_view instead);

} // namespace kiln::flam3
