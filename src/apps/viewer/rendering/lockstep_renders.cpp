#include "apps/viewer/rendering/lockstep_renders.hpp"

#include "apps/viewer/rendering/modes.hpp"

#include <algorithm>

namespace kiln::viewer {

void LockstepRenders::start(const RenderJob& job, std::optional<Mode> rival) {
    is_filtered_ = false;
    grid_ = job.grid();
    modes_ = {job.options.mode};
    if (rival) modes_.push_back(*rival);
    if (rival && std::ranges::all_of(modes_, can_lose)) modes_.push_back(Mode::packed);

    while (renders_.size() > modes_.size()) renders_.pop_back();
    while (renders_.size() < modes_.size()) renders_.emplace_back(device_);
    Accumulation accumulation = job.accumulation();
    for (std::size_t index = 0; index < modes_.size(); ++index) {
        accumulation.mode = modes_[index];
        renders_[index].start(job, grid_, 0, {}, accumulation);
    }
}

void LockstepRenders::advance(double seconds, bool flushes) {
    const u64 iterations = renders_[0].advance(seconds / double(renders_.size()), flushes);
    for (std::size_t index = 1; index < renders_.size(); ++index) {
        renders_[index].advance_by(iterations);
        if (flushes) renders_[index].flush();
    }
}

void LockstepRenders::flush() {
    for (ProgressiveRender& render : renders_) render.flush();
}

void LockstepRenders::set_post_process(const PostProcessSettings& settings) {
    for (ProgressiveRender& render : renders_) render.set_post_process(settings);
}

void LockstepRenders::filter() {
    for (std::size_t side = 0; side < std::min(renders_.size(), filtered_statistics_.size()); ++side) {
        renders_[side].filter(stop_);
        filtered_statistics_.at(side) = renders_[side].statistics();
    }
    if (renders_.size() > 1) {
        const auto totals = [this](std::size_t index) { return renders_[index].builder().totals(); };
        const HistogramView exact = totals(std::ranges::find_if_not(modes_, can_lose) - modes_.begin());
        const std::size_t pixels = std::size_t(grid_.width) * grid_.height;
        device_.map_loss({exact.format,
                          exact.totals,
                          {totals(0).totals, totals(1).totals},
                          mapped_side(modes_[0], modes_[1]),
                          counts_.reserve(device_, pixels),
                          loss_colours_.reserve(device_, pixels)});
    }
    is_filtered_ = true;
    filtered_all_samples_ = chosen().finished();
}

void LockstepRenders::tone_map(LivePicture& picture) {
    picture.width = grid_.width;
    picture.height = grid_.height;
    picture.statistics = filtered_statistics_;
    picture.finished = filtered_all_samples_ && !picture.draft;

    const std::size_t pixels = std::size_t(grid_.width) * grid_.height;
    for (std::size_t index = 0; index < picture.buffers_used(); ++index) {
        PixelBuffer& target = picture.buffers.at(index);
        u32* colours = target.on_device.reserve(device_, pixels);
        if (index == buffer::loss) {
            device_.copy(colours, loss_colours_.data(), pixels * sizeof(u32));
        } else {
            renders_[index].image_into(reinterpret_cast<u8*>(colours), Depth::eight);
        }
        target.pixels = colours;
        if (!picture.spec.through_host || !device_.traits().has_own_memory) continue;
        target.host_copy.resize(pixels);
        device_.copy(target.host_copy.data(), colours, pixels * sizeof(u32));
        target.pixels = target.host_copy.data();
    }
}

std::optional<CountsPatch> LockstepRenders::counts_at(Position pixel) const {
    const bool is_inside = pixel.x >= 0 && pixel.x < grid_.width && pixel.y >= 0 && pixel.y < grid_.height;
    if (!is_filtered_ || renders_.size() == 1 || !is_inside) return std::nullopt;
    constexpr int side = CountsPatch::side;
    const int left = int(pixel.x) - side / 2, top = int(pixel.y) - side / 2;
    const int first = std::max(left, 0), end = std::min(left + side, grid_.width);
    CountsPatch patch;
    for (int row = std::max(top, 0); row < std::min(top + side, grid_.height); ++row)
        device_.copy(&patch.pixels.at((row - top) * side + first - left),
                     counts_.data() + std::size_t(row) * grid_.width + first, (end - first) * sizeof(PixelCounts));
    return patch;
}

} // namespace kiln::viewer
