#include "apps/viewer/rendering/variation_previews.hpp"

#include "breeding/point_sample.hpp"
#include "flame/gradient.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using SampledPoint = breeding::PointSample::Point;

/// The middle and the length of the stretch of one axis that holds all but the stray points.
std::pair<double, double> extent_of(std::vector<SampledPoint> points, float SampledPoint::*axis) {
    const auto at_rank = [&](std::size_t rank) {
        std::ranges::nth_element(points, points.begin() + long(rank), {}, axis);
        return double(points[rank].*axis);
    };
    const std::size_t strays = points.size() / 25;
    const double low = at_rank(strays), high = at_rank(points.size() - 1 - strays);
    return {(low + high) / 2, std::max(1.25 * (high - low), 1e-9)};
}

std::vector<SampledPoint> points_of(const Flame& flame, Look look) try {
    constexpr int iterations = 5000;
    return breeding::sample_points(flame, look, iterations).points;
} catch (const Error&) {
    return {};
}

} // namespace

Image sketch_of(const Flame& flame, Look look, Size size) {
    const std::size_t pixels = std::size_t(size.width) * size.height;
    std::vector<Rgba> sums(pixels);
    if (const std::vector<SampledPoint> points = points_of(flame, look); !points.empty()) {
        const auto [middle_x, width] = extent_of(points, &SampledPoint::x);
        const auto [middle_y, height] = extent_of(points, &SampledPoint::y);
        const double scale = std::min(size.width / width, size.height / height);
        const Palette& palette = flame.drawn_layers().front()->palette;
        for (const SampledPoint& point : points) {
            const double x = (point.x - middle_x) * scale + size.width / 2.0;
            const double y = (point.y - middle_y) * scale + size.height / 2.0;
            if (!(x >= 0 && x < size.width && y >= 0 && y < size.height && std::isfinite(point.colour))) continue;
            const Rgba colour = sample_palette(palette, point.colour);
            Rgba& sum = sums[std::size_t(y) * size.width + std::size_t(x)];
            sum = {sum.r + colour.r, sum.g + colour.g, sum.b + colour.b, sum.a + 1};
        }
    }
    Image image{size.width, size.height};
    for (const auto [red, green, blue, count] : sums) {
        // Some white is mixed in, so that a dark palette still shows the shape.
        const double gain = 255 * count / (count + 3000.0 / double(pixels));
        for (const double sum : {red, green, blue})
            image.rgba.push_back(u8(gain * std::clamp(0.3 + sum / std::max(count, 1.0), 0.0, 1.0)));
        image.rgba.push_back(255);
    }
    return image;
}

void VariationPreviews::clear() {
    ready_.clear();
    ++clearings_;
}

std::shared_ptr<const Thumbnail>
VariationPreviews::get(const std::string& name, const std::function<Flame()>& make_flame, Look look, Size size) {
    if (const auto found = ready_.find(name); found != ready_.end()) return found->second;
    if (worker_.busy()) return nullptr;
    const auto store = [this, name, clearings = clearings_](const std::shared_ptr<const Thumbnail>& sketch) {
        if (clearings == clearings_) ready_[name] = sketch;
    };
    worker_.run(
        [=] {
            return std::bind_front(
                store, std::make_shared<const Thumbnail>(Thumbnail{.image = sketch_of(make_flame(), look, size)}));
        },
        [store](const std::string& /*message*/) { store(nullptr); });
    return nullptr;
}

} // namespace kiln::viewer
