#include "flame/animation/interpolate.hpp"

#include "flame/animation/animation.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {

Flame interpolate(const Flame& from, const Flame& to, double x, double stagger) {
    if (!(x >= 0 && x <= 1)) throw make_error("the position between two flames must be from 0 to 1, got {}", x);
    validate(from);
    validate(to);
    Flame between = blend(from, to, x, stagger);
    for (const Flame* key : {&from, &to})
        std::ranges::copy(key->unsupported(), std::back_inserter(between.info.unsupported));
    return between;
}

} // namespace kiln
