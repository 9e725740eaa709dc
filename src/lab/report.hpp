#pragma once

#include "lab/result.hpp"

#include <span>

namespace kiln::lab {

std::string to_json(const Hardware& hardware, std::span<const Result> results);

/// Returns one page that needs no other file. It is also well-formed XML, and each chart is an <svg> with the id
/// EXPERIMENT-TABLE that can stand alone.
std::string to_html(const Hardware& hardware, std::span<const Result> results);

} // namespace kiln::lab
