#include "apps/viewer/live/preview.hpp"

#include "apps/viewer/model/modes.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::viewer {

Preview::Preview(Device& device, std::stop_token stop)
    : device_(device), stop_(std::move(stop)), tools_(make_device_tools(device.backend())) {}

void Preview::start(const Scene& scene, int coarseness, bool general_only, Precision precision) {
    exposed_.reset();
    scene_ = scene;
    coarseness_ = coarseness;
    flame_ = preview_flame(scene, coarseness);

    std::vector<Mode> modes{scene.mode};
    if (scene.rival) {
        modes.push_back(*scene.rival);
        if (std::ranges::all_of(modes, can_lose)) modes.push_back(Mode::packed);
        exact_lane_ = can_lose(modes.back()) ? 0 : modes.size() - 1;
    }

    const SampleOptions sampling{.seed = scene.seed,
                                 .jitter = scene.load.jitter / coarseness,
                                 .box_muller_rounds = u32(scene.load.box_muller_rounds),
                                 .precision = precision};
    plan_ = std::make_shared<const SamplePlan>(flame_, scene.look, make_grid(flame_, scene.look), sampling);
    lanes_.resize(modes.size());
    for (std::size_t index = 0; index < modes.size(); ++index) {
        Lane& lane = lanes_[index];
        if (!lane.builder) lane = {device_.make_histogram_builder(), device_.make_post_processor()};
        lane.post_processor->heed(stop_);
        lane.statistics = {};
        lane.builder->start(plan_,
                            {modes[index], scene.load.walkers, general_only ? Specialise::never : scene.specialise});
    }
}

void Preview::retone(const Scene& scene) {
    scene_ = scene;
    flame_ = preview_flame(scene, coarseness_);
}

void Preview::advance(u64 iterations, bool flush) {
    for (Lane& lane : lanes_) {
        lane.builder->advance(iterations);
        if (flush) lane.statistics = lane.builder->flush();
    }
}

void Preview::flush() {
    for (Lane& lane : lanes_) lane.statistics = lane.builder->flush();
}

void Preview::filter() {
    Exposure exposure{.finished = finished()};
    for (std::size_t side = 0; side < sides(); ++side) {
        Lane& lane = lanes_[side];
        lane.post_processor->filter(lane.builder->totals(), flame_, scene_.look, 0,
                                    std::max(lane.statistics.iterations, u64(1)));
        exposure.statistics.at(side) = lane.statistics;
    }
    if (scene_.rival) {
        const HistogramView exact = lanes_[exact_lane_].builder->totals();
        tools_->run(CountPixels{exact.format,
                                exact.totals,
                                {lanes_[0].builder->totals().totals, lanes_[1].builder->totals().totals},
                                counts_.reserve(*tools_, std::size_t(pixels()))});
    }
    exposed_ = exposure;
}

void Preview::tone_map(Frame& frame) {
    if (!exposed_) throw make_error("there is no exposure to develop");
    frame.scene = scene_;
    frame.width = flame_.camera.width;
    frame.height = flame_.camera.height;
    frame.camera = camera();
    frame.statistics = exposed_->statistics;
    frame.draft = draft();
    frame.finished = exposed_->finished && !draft();

    for (std::size_t index = 0; index < frame.layers_used(); ++index) {
        FrameLayer& target = frame.layers.at(index);
        u32* colours = target.on_device.reserve(*tools_, std::size_t(pixels()));
        if (index == layer::loss)
            tools_->run(PaintLoss{counts_.data(), colours, u32(pixels()), mapped_side(scene_)});
        else
            lanes_[index].post_processor->tone_map_into(reinterpret_cast<u8*>(colours), flame_, scene_.look, false);
        hand_over(target);
    }
}

void Preview::hand_over(FrameLayer& layer) {
    layer.pixels = layer.on_device.data();
    if (!scene_.through_host || device_.backend() == Backend::cpu) return;
    layer.copy.resize(std::size_t(pixels()));
    tools_->download(layer.copy.data(), layer.on_device.data(), layer.copy.size() * sizeof(u32));
    layer.pixels = layer.copy.data();
}

ViewCamera Preview::camera() const {
    return camera_of(flame_, scene_.look, {0, 0, double(flame_.camera.width), double(flame_.camera.height)});
}

std::optional<PixelCounts> Preview::counts_at(Position point) {
    if (!exposed_ || !scene_.rival) return std::nullopt;
    const auto [x, y] = camera().to_pixel(point);
    if (!(x >= 0 && x < flame_.camera.width && y >= 0 && y < flame_.camera.height)) return std::nullopt;
    PixelCounts counts;
    tools_->download(&counts, counts_.data() + std::size_t(y) * flame_.camera.width + std::size_t(x), sizeof counts);
    return counts;
}

} // namespace kiln::viewer
