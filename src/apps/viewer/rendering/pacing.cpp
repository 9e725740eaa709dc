#include "apps/viewer/rendering/pacing.hpp"

#include <algorithm>

namespace kiln::viewer {

double PictureSchedule::slice_seconds(double usual, double longest) const {
    // The quickest slice bounds the fixed cost of one, which would otherwise shrink the slices to nothing.
    const double worthwhile = std::min(4 * quickest_slice_, longest);
    return std::max(picture_due() ? usual : std::clamp(next_picture_ - elapsed_, usual / 2, usual), worthwhile);
}

void PictureSchedule::slice_took(double seconds) {
    quickest_slice_ = elapsed_ == 0 ? seconds : std::min(quickest_slice_, seconds);
    elapsed_ += seconds;
}

void PictureSchedule::picture_took(double seconds) {
    constexpr double max_gap = 1, min_work_per_picture = 8;
    next_picture_ = elapsed_ + std::max(std::min(elapsed_ / 2, max_gap), min_work_per_picture * seconds);
}

void DraftDivisor::first_picture_took(double seconds) {
    constexpr double draft_seconds = 0.03;
    constexpr int max_divisor = 8;
    const bool slow = seconds > draft_seconds;
    // A single slow picture may only have been the first at its size, which allocates memory.
    if (slow && last_was_slow_) value_ = std::min(value_ + 1, max_divisor);
    last_was_slow_ = slow;
    if (value_ == 1) return;
    const double finer = double(value_) / (value_ - 1);
    if (seconds * finer * finer < draft_seconds) --value_;
}

bool CompileThrottle::admits(const KernelStructure& structure, double now) {
    constexpr double min_gap = 0.2;
    if (structure == structure_) return true;
    const bool was_stable = !changed_at_ || now - *changed_at_ >= min_gap;
    structure_ = structure;
    changed_at_ = now;
    return was_stable;
}

} // namespace kiln::viewer
