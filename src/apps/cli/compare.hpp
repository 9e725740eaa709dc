#pragma once

#include "apps/cli/options.hpp"
#include "render/measure.hpp"

namespace kiln::cli {

struct CompareOptions {
    std::string file, json, pictures;
    std::string which = "0";
    FlameOptions flame;
    DeviceOptions device;
    int runs = 5;
    bool force = false, no_metadata = false;
};

struct ModeResult {
    Mode mode = Mode::automatic; ///< As asked for.
    Measurement measurement;
    PictureError error;     ///< Against the exact picture.
    bool same_bits = false; ///< Whether the histogram is the exact one, bit for bit.
};

} // namespace kiln::cli
