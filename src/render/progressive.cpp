#include "render/progressive.hpp"

#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// A size for the first slice of a plan, which is short even for a slow flame or with few walkers. A GPU starts with
/// more if it has been fast, at `speed` iterations per second.
u64 first_slice(const PlanPart& part, u64 max_walkers, const DeviceTraits& device, double speed) {
    // One walker's steps cannot run side by side, so few walkers make a slice of a given size slow.
    constexpr u64 max_steps = 1 << 13;
    const u64 walkers = std::clamp(part.orbits.count(), u64(1), max_walkers > 0 ? max_walkers : ~u64(0));
    const u64 cautious = std::min(device.cautious_iterations, walkers * max_steps);
    if (!device.runs_behind) return cautious;
    // A flame that is fifty times slower than the last still heeds a stop within a second.
    constexpr double seconds = 0.02;
    const u64 slowdown = part.plan->precision == Precision::float64 ? 32 : 1;
    return std::max(cautious, std::min(u64(speed * seconds), 4 * walkers * max_steps)) / slowdown;
}

} // namespace

ProgressiveRender::ProgressiveRender(Device& device)
    : device_(device), builder_(device.make_histogram_builder()), post_processor_(device.make_post_processor()) {}

void ProgressiveRender::start(const RenderJob& job, const Grid& strip, int pass, const SampleRange& range,
                              const Accumulation& accumulation) {
    post_process_ = job.post_process;
    transparent_ = job.options.transparent;
    shares_device_ = job.options.shares_device;
    depth_ = job.options.depth;
    accumulation_ = accumulation;
    strip_ = strip;
    pass_ = pass;
    statistics_ = {.mode = accumulation.mode};
    has_plan_ = false;
    first_batch_ = job.plans(pass);
    extend(range);
}

void ProgressiveRender::extend(const SampleRange& range) {
    range_ = range;
    batch_ = first_batch_;
    next_plan_ = 0;
    earlier_fraction_ = plan_fraction_ = 0;
    take_up_next_plan();
}

void ProgressiveRender::take_up_next_plan() {
    if (next_plan_ == batch_.plans.size()) {
        batch_ = batch_.next();
        next_plan_ = 0;
        if (batch_.plans.empty()) return;
    }
    const PlanPart part(batch_.plans[next_plan_++], strip_, range_);
    if (has_plan_)
        builder_->extend(part);
    else
        builder_->start(part, accumulation_);
    has_plan_ = true;
    const u64 in_range = std::min(range_.end, part.plan->pass_samples) - range_.first;
    earlier_fraction_ += plan_fraction_;
    plan_fraction_ = double(part.orbits.samples) / double(std::max(in_range, u64(1)));
    first_slice_ = first_slice(part, accumulation_.walkers, device_.traits(), speed_);
    sizer_.reset();
}

u64 ProgressiveRender::advance(double seconds, bool flushes) {
    if (plan_is_finished() && !finished()) take_up_next_plan();
    if (plan_is_finished()) return 0;
    // A caller that asks for a very short slice is following the mouse, so the first one allows for the slowest flames.
    constexpr double interactive_seconds = 0.02, slowest_flame = 20;
    const u64 interactive = u64(device_.traits().typical_rate * seconds / slowest_flame) + 1;
    if (!sizer_) sizer_.emplace(seconds < interactive_seconds ? std::min(first_slice_, interactive) : first_slice_);

    const u64 iterations = sizer_->size(seconds);
    const Stopwatch stopwatch;
    builder_->advance(iterations);
    if (flushes) flush();
    sizer_->record(iterations, stopwatch.seconds());
    return iterations;
}

void ProgressiveRender::advance_by(u64 iterations) {
    if (plan_is_finished() && !finished()) take_up_next_plan();
    if (!plan_is_finished()) builder_->advance(iterations);
}

bool ProgressiveRender::run(const ProgressCallback& on_progress, const std::function<bool()>& stopped) {
    // Slices of this length stop promptly, and still keep a device full.
    constexpr double slice_seconds = 0.08;
    constexpr double shared_slice_seconds = 0.005;
    double quickest = slice_seconds;
    while (!finished()) {
        if (stopped && stopped()) return false;
        if (shares_device_) {
            // A GPU only queues its work, and flushing keeps that queue short. Flushing a large histogram takes time,
            // which the quickest slice shows, and the slices grow so that most of their time still goes on samples.
            const Stopwatch stopwatch;
            advance(shared_slice_seconds + (sizer_ ? 2 * quickest : 0), device_.traits().runs_behind);
            quickest = std::min(quickest, stopwatch.seconds());
        } else {
            advance(slice_seconds);
        }
        if (on_progress) on_progress(progress());
    }
    return true;
}

double ProgressiveRender::progress() const {
    return finished() ? 1 : has_plan_ ? std::min(earlier_fraction_ + plan_fraction_ * builder_->progress(), 1.0) : 0;
}

const Statistics& ProgressiveRender::flush() {
    if (has_plan_) statistics_ = builder_->flush();
    if (statistics_.iterate_seconds > 0) speed_ = double(statistics_.iterations) / statistics_.iterate_seconds;
    return statistics_;
}

void ProgressiveRender::filter(const std::stop_token& stop, u64 added_samples) {
    const u64 samples = std::max(statistics_.iterations + added_samples, u64(1));
    post_processor_->filter(builder_->totals(), post_process_.filter, pass_, samples, stop);
}

Image ProgressiveRender::image() { return post_processor_->tone_map(post_process_.tone, transparent_, depth_); }

void ProgressiveRender::image_into(u8* rgba, Depth depth) {
    post_processor_->tone_map_into(rgba, post_process_.tone, transparent_, depth);
}

void with_flame_location(const Flame& flame, const std::function<void()>& work) try {
    work();
} catch (const std::bad_alloc&) {
    throw InputError(flame.info.location, "{}x{} at supersample {} does not fit in memory", flame.camera.width,
                     flame.camera.height, flame.sampling.supersample);
} catch (const InputError&) {
    throw;
} catch (const DeviceError&) {
    throw;
} catch (const Error& error) {
    throw Error(flame.info.location.prefix(error.what()));
}

} // namespace kiln
