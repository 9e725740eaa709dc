#pragma once

#include <array>
#include <string_view>

namespace kiln {

/// The numbers that walkers are moved in. `automatic` is float32, unless that would change the picture.
enum class Precision { automatic, float32, float64 };

constexpr std::string_view name_of(Precision precision) {
    return std::array<std::string_view, 3>{"auto", "single", "double"}[int(precision)];
}

} // namespace kiln
