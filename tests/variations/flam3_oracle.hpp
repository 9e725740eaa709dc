#pragma once
// libflam3's own evaluation of an xform.

#include "variations/kernel/geometry.hpp"

#include <span>
#include <string>
#include <vector>

namespace kiln::test {

struct Flam3Answer {
    Vec2<double> value;
    bool bad;
    std::vector<double> variates; ///< What flam3 drew, and a few more.
};

/// `attributes` are in the form "julian=0.5 julian_power=3". The points are those before the affine.
std::vector<Flam3Answer> ask_flam3(const std::string& attributes, const Affine<double>& affine,
                                   std::span<const Vec2<double>> points);

/// In order of number. Empty where there is no libflam3.
std::vector<std::string> flam3_names();

} // namespace kiln::test
