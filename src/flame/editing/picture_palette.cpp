#include "flame/editing/picture_palette.hpp"

#include "flame/limits.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln::editing {
namespace {

constexpr std::size_t max_stops = 12;
constexpr int rounds = 12;

/// Pixels of about one colour, with channels from 0 to 255.
struct Cluster {
    std::array<double, 3> sum{};
    double weight = 0;

    double mean(int channel) const { return sum[channel] / weight; }
    double lightness() const { return 0.3 * mean(0) + 0.59 * mean(1) + 0.11 * mean(2); }
    double vividness() const { return (std::ranges::max(sum) - std::ranges::min(sum)) / weight; }
    void add(const Cluster& other) {
        for (int channel = 0; channel < 3; ++channel) sum[channel] += other.sum[channel];
        weight += other.weight;
    }
};

double distance(const Cluster& a, const Cluster& b) {
    return std::hypot(a.mean(0) - b.mean(0), a.mean(1) - b.mean(1), a.mean(2) - b.mean(2));
}

/// The occupied cells of a coarse grid of colours.
std::vector<Cluster> shades_of(const Image& picture) {
    std::vector<Cluster> shades(16 * 16 * 16);
    for (std::size_t at = 0; at + 3 < picture.rgba.size(); at += 4) {
        const u8* pixel = &picture.rgba[at];
        if (pixel[3] < 128) continue;
        shades[pixel[0] / 16 * 256 + pixel[1] / 16 * 16 + pixel[2] / 16].add(
            {{double(pixel[0]), double(pixel[1]), double(pixel[2])}, 1});
    }
    std::erase_if(shades, [](const Cluster& shade) { return shade.weight == 0; });
    // Counting by the root of the area keeps a sky or a black background from taking most of the stops.
    for (Cluster& shade : shades) {
        const double root = std::sqrt(shade.weight);
        shade = {{shade.sum[0] / root, shade.sum[1] / root, shade.sum[2] / root}, root};
    }
    return shades;
}

std::size_t nearest(const std::vector<Cluster>& clusters, const Cluster& shade) {
    const auto apart = [&](const Cluster& cluster) { return distance(cluster, shade); };
    return std::size_t(std::ranges::min_element(clusters, {}, apart) - clusters.begin());
}

/// Finds clusters by k-means. Each starting cluster is the shade that is worst served by those chosen before it.
std::vector<Cluster> main_colours(const std::vector<Cluster>& shades) {
    std::vector<Cluster> clusters{std::ranges::max(shades, {}, &Cluster::weight)};
    while (clusters.size() < std::min(max_stops, shades.size()))
        clusters.push_back(std::ranges::max(shades, {}, [&](const Cluster& shade) {
            return shade.weight * std::pow(distance(clusters[nearest(clusters, shade)], shade), 2);
        }));
    for (int round = 0; round < rounds; ++round) {
        std::vector<Cluster> next(clusters.size());
        for (const Cluster& shade : shades) next[nearest(clusters, shade)].add(shade);
        std::erase_if(next, [](const Cluster& cluster) { return cluster.weight == 0; });
        clusters = std::move(next);
    }
    return clusters;
}

/// Orders the colours as a short closed tour, by reversing stretches of it for as long as that shortens it (2-opt).
void put_in_order(std::vector<Cluster>& tour) {
    std::ranges::sort(tour, {}, &Cluster::lightness);
    for (bool shortened = true; std::exchange(shortened, false);) {
        for (std::size_t first = 1; first < tour.size(); ++first) {
            for (std::size_t last = first + 1; last < tour.size(); ++last) {
                const Cluster &before = tour[first - 1], &after = tour[(last + 1) % tour.size()];
                const double gain = distance(before, tour[first]) + distance(tour[last], after) -
                                    distance(before, tour[last]) - distance(tour[first], after);
                if (gain < 1e-6) continue;
                std::reverse(tour.begin() + long(first), tour.begin() + long(last) + 1);
                shortened = true;
            }
        }
    }
}

} // namespace

Image read_picture(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, limits::file_bytes);
    if (is_png(bytes)) return decode_png(bytes, path);
    if (is_jpeg(bytes)) return decode_jpeg(bytes, path);
    throw InputError({path}, "not a PNG or a JPEG");
}

std::vector<Stop> stops_from_picture(const Image& picture) {
    const std::vector<Cluster> shades = shades_of(picture);
    if (shades.empty()) throw make_error("the picture is all transparent, so it has no colours to take");
    std::vector<Cluster> colours = main_colours(shades);
    put_in_order(colours);
    // Many flames use little but the palette's start, where a dark colour would hide them.
    std::rotate(colours.begin(), std::ranges::max_element(colours, {}, &Cluster::vividness), colours.end());
    std::vector<Stop> stops;
    for (const Cluster& colour : colours) {
        const auto channel = [&](int which) { return std::round(colour.mean(which)) / 255; };
        stops.push_back(
            {int(stops.size() * gradient_entries / colours.size()), {channel(0), channel(1), channel(2), 1}});
    }
    return stops;
}

} // namespace kiln::editing
