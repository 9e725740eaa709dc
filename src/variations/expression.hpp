#pragma once
// Translates the formulas in JWildfire's files into programs for run_program().

#include <span>
#include <string_view>
#include <vector>

namespace kiln {

/// The longest program of one formula, in numbers. Most symbols of a formula take one to three.
inline constexpr std::size_t max_program_size = 10000;

/// Appends the program of a formula, which is one arithmetic expression as Java reads it, or empty for 0. The program
/// knows `variables` by their indices. Throws Error for anything else, such as an unknown name.
void compile_expression(std::string_view formula, std::span<const std::string_view> variables,
                        std::vector<float>& program);

} // namespace kiln
