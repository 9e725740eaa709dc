#pragma once

#include "variations/kernel/stage.hpp"

#include <vector>

namespace kiln {

struct VariationType;

/// One variation of an xform.
struct Variation {
    const VariationType* type = nullptr;
    Stage stage = Stage::regular;
    double weight = 1;
    std::vector<double> parameters; ///< In the order of type->parameters.

    bool operator==(const Variation&) const = default;
};

} // namespace kiln
