#include "apps/viewer/rendering/pacing.hpp"

#include "variations/catalog.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr double work_per_overhead = 4, work_per_picture = 8;
// Speeds differ a hundredfold between flames and modes. These are short enough for the slowest to follow the mouse.
constexpr u64 gpu_first_slice = 4'000'000, cpu_first_slice = 20'000;
constexpr double longest_gap = 1;
constexpr double draft_seconds = 0.03;
constexpr int coarsest = 8;
constexpr double min_compile_gap = 0.2;

/// Most of what a kernel is specialised on.
std::vector<int> structure_of(const Flame& flame) {
    std::vector<int> structure;
    const auto add = [&](const Xform& xform) {
        structure.push_back(xform.post == Affine<double>{} ? -1 : -2);
        for (const Variation& variation : xform.variations)
            if (variation.weight != 0) structure.insert(structure.end(), {variation.type->id, int(variation.stage)});
    };
    std::ranges::for_each(flame.first_layer().xforms, add);
    if (flame.first_layer().final_xform) add(*flame.first_layer().final_xform);
    return structure;
}

} // namespace

PictureSchedule::PictureSchedule(Backend backend, u64 first_slice, double first_picture)
    : slice_(std::min(first_slice, backend == Backend::cuda ? gpu_first_slice : cpu_first_slice)),
      longest_slice_(backend == Backend::cuda ? 0.008 : 0.015), longest_wait_(backend == Backend::cuda ? 0.008 : 0.1),
      next_picture_(first_picture) {}

void PictureSchedule::slice_took(double seconds) {
    elapsed_ += seconds;
    quickest_slice_ = std::min(quickest_slice_, seconds);
    // The quickest slice bounds the fixed cost of one, which would otherwise shrink slices to nothing.
    const double worthwhile = std::min(work_per_overhead * quickest_slice_, longest_wait_);
    const double until_picture = picture_due() ? longest_slice_ : next_picture_ - elapsed_;
    const double wanted = std::max(std::clamp(until_picture, longest_slice_ / 2, longest_slice_), worthwhile);
    sizer_.record(slice_, seconds);
    slice_ = sizer_.size(wanted);
}

void PictureSchedule::picture_took(double seconds) {
    next_picture_ = elapsed_ + std::max(std::min(elapsed_ / 2, longest_gap), work_per_picture * seconds);
}

void DraftDivisor::first_picture_took(double seconds) {
    const bool slow = seconds > draft_seconds;
    // One slow picture may only have been the first at its size.
    if (slow && last_was_slow_) value_ = std::min(value_ + 1, coarsest);
    last_was_slow_ = slow;
    if (value_ == 1) return;
    const double finer = double(value_) / (value_ - 1);
    if (seconds * finer * finer < draft_seconds) --value_;
}

bool CompileThrottle::admits(const Flame& flame, double now) {
    std::vector<int> structure = structure_of(flame);
    if (structure == structure_) return true;
    const bool calm = !changed_at_ || now - *changed_at_ >= min_compile_gap;
    structure_ = std::move(structure);
    changed_at_ = now;
    return calm;
}

} // namespace kiln::viewer
