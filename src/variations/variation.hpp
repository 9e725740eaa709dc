#pragma once

#include "variations/kernel/stage.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kiln {

struct VariationType;

/// One variation of an xform.
struct Variation {
    const VariationType* type = nullptr;
    Stage stage = Stage::regular; ///< The variation's own stage, which its name in files stands for.
    double weight = 1;
    std::vector<double> parameters; ///< In the order of type->parameters.
    std::vector<std::string> texts; ///< In the order of type->texts. Those that are missing have their defaults.
    std::optional<Stage> moved_to;  ///< The stage at which JWildfire runs the variation, if that is not its own.

    bool operator==(const Variation&) const = default;
};

} // namespace kiln
