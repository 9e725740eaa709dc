// The values of the options that `kiln` and the viewer both take.
#pragma once

#include "apps/common/syntax.hpp"
#include "render/interface/options.hpp"

namespace kiln::cli {

inline Syntax<Look> look_syntax() {
    return named<Look>({Look::automatic, Look::flam3, Look::apophysis, Look::fractorium, Look::jwildfire});
}

inline Syntax<Mode> mode_syntax() {
    return named<Mode>({Mode::automatic, Mode::atomic, Mode::racy, Mode::packed, Mode::tiled});
}

inline Syntax<Backend> backend_syntax() { return named<Backend>({Backend::automatic, Backend::cuda, Backend::cpu}); }

inline Syntax<Randomness> randomness_syntax() {
    return choice<Randomness>({{"box-muller", Randomness::box_muller}, {"flam3", Randomness::flam3}});
}

} // namespace kiln::cli
