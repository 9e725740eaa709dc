#include "apps/flam3/environment.hpp"

#include "apps/common/console.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <random>

namespace kiln::flam3 {
namespace {

/// Reads a variable as a number with `parse`, which has strtod's signature.
double number(const char* name, double unset, const auto& parse) {
    const char* text = std::getenv(name);
    if (!text) return unset;
    char* end = nullptr;
    const double value = parse(text, &end);
    if (!std::isfinite(value)) throw make_error("{} must be a finite number, got \"{}\"", name, excerpt(text));
    if (!trimmed(end).empty()) warn(fmt::format("{}=\"{}\" is read as {}", name, excerpt(text), value));
    return value;
}

} // namespace

std::string version() { return "LNX-3.1.1-Kiln-" KILN_VERSION; }

std::optional<std::string> variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? std::optional(value) : std::nullopt;
}

int integer(const char* name, int unset) {
    const auto parse = [](const char* text, char** end) { return double(std::strtoll(text, end, 10)); };
    return int(std::clamp<double>(number(name, unset, parse), INT_MIN, INT_MAX));
}

double real(const char* name, double unset) { return number(name, unset, std::strtod); }

double positive(const char* name, double unset) {
    const double value = real(name, unset);
    if (value <= 0) throw make_error("{} must be above 0, got {}", name, value);
    return value;
}

u64 seed_from(const char* required) {
    if (!variable(required)) {
        std::random_device device;
        return std::uniform_int_distribution<u64>()(device);
    }
    const std::string text = variable("seed").value_or("") + '\n' + variable("isaac_seed").value_or("");
    std::seed_seq mixer(text.begin(), text.end());
    return std::mt19937_64(mixer)();
}

void warn(std::string_view message) { cli::warn(Warning{.message = std::string(message)}); }

void warn_if_set(const char* name, std::optional<double> default_value, std::string_view instead) {
    if (variable(name) && (!default_value || real(name, 0) != *default_value))
        warn(fmt::format("{} is not honoured: {}", name, instead));
}

} // namespace kiln::flam3
