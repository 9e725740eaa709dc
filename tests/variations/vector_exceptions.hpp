#pragma once
// The variations for which the references' test values cannot be held to the usual margins.

#include <string_view>

namespace kiln::test {

struct VectorException {
    std::string_view name;    ///< As the rows spell it, without pre_ or post_ unless the name needs that.
    double double_margin = 0; ///< The relative margin in double precision, if it is wider than usual.
    double single_margin = 0; ///< Likewise in single precision.
    double single_misses = 0; ///< The share of rows that may fail in single precision, for chaotic formulas.
    double noise_factor = 1;  ///< How much noisier the means are than those of independent draws.
};

VectorException vector_exception(std::string_view name);

} // namespace kiln::test
