#pragma once
// flam3's programs take their options from the environment.

#include "util/kernel/portable.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace kiln::flam3 {

/// The version text, which names both the release of flam3 that these programs follow and Kiln's own.
std::string version();

std::optional<std::string> variable(const char* name);

/// Reads a variable as leniently as flam3 does, but with a warning: "1.7" is the integer 1, and "x" is 0.
int integer(const char* name, int unset);
double real(const char* name, double unset);

/// Like real(), but throws Error unless the value is above 0.
double positive(const char* name, double unset);

/// Mixes the variables `seed` and `isaac_seed`. If the one that `required` names is not set, the seed is random.
u64 seed_from(const char* required);

void warn(std::string_view message);

/// Warns that a variable is not honoured, unless it is unset or has its default. `instead` says what happens.
void warn_if_set(const char* name, std::optional<double> default_value, std::string_view instead);

} // namespace kiln::flam3
