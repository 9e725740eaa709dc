#include "render/step_sizer.hpp"

#include <algorithm>

namespace kiln {

u64 StepSizer::size(double seconds) const {
    constexpr double max_size = 0x1p60;
    const double growth = last_seconds_ > 0 ? std::min(seconds / last_seconds_, max_growth) : 1;
    return u64(std::clamp(last_size_ * growth, 1.0, max_size));
}

void StepSizer::record(u64 size, double seconds) {
    constexpr double clock_tick = 1e-9;
    last_size_ = double(std::max(size, u64(1)));
    last_seconds_ = std::max(seconds, clock_tick);
}

} // namespace kiln
