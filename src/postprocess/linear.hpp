#pragma once
// From what a display is sent to what an EXR holds.

#include "util/kernel/portable.hpp"

#include <cmath>
#include <cstring>

namespace kiln {

/// The sRGB curve, carried on above white.
KILN_HD float light_of_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

/// The nearest finite 16-bit float that is not negative. NaN becomes 0.
KILN_HD u32 half_bits(float value) {
    constexpr float smallest_normal = 0x1p-14F, largest = 65504;
    constexpr u32 extra_bias = 127 - 15, extra_bits = 23 - 10;
    if (!(value > 0)) return 0;
    if (value < smallest_normal) return u32(rintf(value * 0x1p24F));
    value = fminf(value, largest);
    u32 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits - (extra_bias << 23) + (1U << (extra_bits - 1))) >> extra_bits;
}

} // namespace kiln
