#include "apps/viewer/rendering/lockstep_renders.hpp"

#include "apps/viewer/rendering/modes.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::viewer {

LockstepRenders::LockstepRenders(Device& device, std::stop_token stop)
    : device_(device), stop_(std::move(stop)), tools_(make_device_tools(device.backend())) {}

void LockstepRenders::start(const ViewSpec& spec, int divisor, bool general_only, Precision precision) {
    exposed_.reset();
    spec_ = spec;
    divisor_ = divisor;
    flame_ = live_flame(spec, divisor);

    std::vector<Mode> modes{spec.mode};
    if (spec.rival) {
        modes.push_back(*spec.rival);
        if (std::ranges::all_of(modes, can_lose)) modes.push_back(Mode::packed);
        exact_lane_ = can_lose(modes.back()) ? 0 : modes.size() - 1;
    }

    const SampleOptions sampling{.seed = spec.seed,
                                 .jitter = spec.load.jitter / divisor,
                                 .box_muller_rounds = u32(spec.load.box_muller_rounds),
                                 .precision = precision};
    plan_ = std::make_shared<const SamplePlan>(flame_, spec.look, make_grid(flame_, spec.look), sampling);
    lanes_.resize(modes.size());
    for (std::size_t index = 0; index < modes.size(); ++index) {
        Lane& lane = lanes_[index];
        if (!lane.builder) lane = {device_.make_histogram_builder(), device_.make_post_processor()};
        lane.statistics = {};
        lane.builder->start(plan_,
                            {modes[index], spec.load.walkers, general_only ? Specialise::never : spec.specialise});
    }
}

void LockstepRenders::retone(const ViewSpec& spec) {
    spec_ = spec;
    flame_ = live_flame(spec, divisor_);
}

void LockstepRenders::advance(u64 iterations, bool flush) {
    for (Lane& lane : lanes_) {
        lane.builder->advance(iterations);
        if (flush) lane.statistics = lane.builder->flush();
    }
}

void LockstepRenders::flush() {
    for (Lane& lane : lanes_) lane.statistics = lane.builder->flush();
}

void LockstepRenders::filter() {
    Exposure exposure{.finished = finished()};
    for (std::size_t side = 0; side < sides(); ++side) {
        Lane& lane = lanes_[side];
        lane.post_processor->filter(lane.builder->totals(), post_process_settings(flame_, spec_.look).filter, 0,
                                    std::max(lane.statistics.iterations, u64(1)), stop_);
        exposure.statistics.at(side) = lane.statistics;
    }
    if (spec_.rival) {
        const HistogramView exact = lanes_[exact_lane_].builder->totals();
        tools_->run(CountPixels{exact.format,
                                exact.totals,
                                {lanes_[0].builder->totals().totals, lanes_[1].builder->totals().totals},
                                counts_.reserve(*tools_, std::size_t(pixels()))});
    }
    exposed_ = exposure;
}

void LockstepRenders::tone_map(LivePicture& frame) {
    if (!exposed_) throw make_error("there is no exposure to develop");
    frame.spec = spec_;
    frame.width = flame_.camera.width;
    frame.height = flame_.camera.height;
    frame.camera = camera();
    frame.statistics = exposed_->statistics;
    frame.draft = draft();
    frame.finished = exposed_->finished && !draft();

    for (std::size_t index = 0; index < frame.buffers_used(); ++index) {
        PixelBuffer& target = frame.layers.at(index);
        u32* colours = target.on_device.reserve(*tools_, std::size_t(pixels()));
        if (index == layer::loss)
            tools_->run(PaintLoss{counts_.data(), colours, u32(pixels()), mapped_side(spec_)});
        else
            lanes_[index].post_processor->tone_map_into(reinterpret_cast<u8*>(colours),
                                                        post_process_settings(flame_, spec_.look).tone, false);
        hand_over(target);
    }
}

void LockstepRenders::hand_over(PixelBuffer& layer) {
    layer.pixels = layer.on_device.data();
    if (!spec_.through_host || device_.backend() == Backend::cpu) return;
    layer.copy.resize(std::size_t(pixels()));
    tools_->download(layer.copy.data(), layer.on_device.data(), layer.copy.size() * sizeof(u32));
    layer.pixels = layer.copy.data();
}

ViewCamera LockstepRenders::camera() const {
    return camera_of(flame_, spec_.look, {0, 0, double(flame_.camera.width), double(flame_.camera.height)});
}

std::optional<PixelCounts> LockstepRenders::counts_at(Position point) {
    if (!exposed_ || !spec_.rival) return std::nullopt;
    const auto [x, y] = camera().to_pixel(point);
    if (!(x >= 0 && x < flame_.camera.width && y >= 0 && y < flame_.camera.height)) return std::nullopt;
    PixelCounts counts;
    tools_->download(&counts, counts_.data() + std::size_t(y) * flame_.camera.width + std::size_t(x), sizeof counts);
    return counts;
}

} // namespace kiln::viewer
