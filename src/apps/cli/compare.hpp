#pragma once

#include "apps/cli/options.hpp"
#include "render/measure.hpp"

namespace kiln::cli {

struct CompareOptions {
    std::string file, json, pictures;
    std::string which = "0";
    RenderOptions render{.specialise = Specialise::always};
    DeviceArguments device;
    int runs = 5;
    bool force = false, no_metadata = false;
};

struct ModeResult {
    Mode mode = Mode::automatic; ///< The mode that was asked for.
    Measurement measurement;
    PictureError error;     ///< The difference from the exact picture.
    bool same_bits = false; ///< Whether the histogram is the exact one, bit for bit.
};

} // namespace kiln::cli
