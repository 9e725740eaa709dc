#pragma once
// Made-up histograms, and a developer on either back end to give them to.

#include "backends/cpu/post_processor.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/look.hpp"

#ifdef KILN_HAS_CUDA
#include "backends/cuda/post_processor.hpp"
#include "backends/cuda/resources.hpp"
#endif

#include <gtest/gtest.h>

#include <cmath>

namespace kiln::test {

using Pixel = std::array<int, 4>;

inline Pixel pixel_at(const Image& image, int x, int y) {
    const u8* bytes = &image.rgba.at(std::size_t(4) * (y * image.width + x));
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

/// With one pixel to a unit, no blur and a straight tone curve: a channel's level is 268 ln(1 + samples/iterations).
inline Flame plain_flame(int width, int height) {
    Flame flame{.camera = {.width = width, .height = height, .scale = 1},
                .filter = {.radius = 0, .estimator_radius = 0}};
    flame.tone.brightness = flame.tone.gamma = 1;
    flame.tone.gamma_threshold = 0;
    flame.first_layer().xforms = {{.weight = 1}};
    return flame;
}

inline Histogram empty_histogram(const Flame& flame, Look look = Look::flam3, int channels = PlainBin::channels) {
    const Grid grid = make_grid(flame, look);
    return {{grid, channels, 1.0 / 255}, std::vector<u64>(grid.cells() * channels)};
}

/// (x, y) is in cells from the picture's corner.
inline void deposit(Histogram& histogram, int x, int y, u64 count, std::array<u64, 3> colour = {255, 255, 255}) {
    const Grid& grid = histogram.format.grid;
    u64* cell = &histogram.totals.at(std::size_t((y + grid.gutter) * grid.columns() + x + grid.gutter) * 4);
    for (int index = 0; index < 3; ++index) cell[index] += count * colour[index];
    cell[channel::count] += count;
}

class HostPostProcessor {
public:
    /// `division` is the number of threads on the CPU, and the cells of a chunk on a GPU.
    HostPostProcessor(Backend backend, int division) : backend_(backend) {
#ifdef KILN_HAS_CUDA
        if (backend == Backend::cuda) post_processor_ = cuda::make_post_processor(division);
#endif
        if (backend == Backend::cpu) post_processor_ = cpu::make_post_processor(division);
    }

    void filter(const Histogram& histogram, const Flame& flame, Look look, int pass, u64 iterations) {
        HistogramView view = histogram.view();
#ifdef KILN_HAS_CUDA
        cuda::DeviceBuffer<u64> totals;
        if (backend_ == Backend::cuda) {
            view.totals = totals.upload(histogram.totals, nullptr, "a histogram");
            cuda::check(cudaDeviceSynchronize(), "copying a histogram");
        }
#endif
        post_processor_->filter(view, post_process_settings(flame, look).filter, pass, iterations);
    }

    Image tone_map(const Flame& flame, Look look = Look::flam3, bool transparent = false, Depth depth = Depth::eight) {
        return post_processor_->tone_map(post_process_settings(flame, look).tone, transparent, depth);
    }

    Image picture(const Histogram& histogram, const Flame& flame, u64 iterations, Look look = Look::flam3,
                  bool transparent = false) {
        filter(histogram, flame, look, 0, iterations);
        return tone_map(flame, look, transparent);
    }

private:
    Backend backend_;
    std::unique_ptr<PostProcessor> post_processor_;
};

class EveryPostProcessor : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda && !cuda::why_no_gpu().empty()) GTEST_SKIP() << cuda::why_no_gpu();
        room_ = std::make_unique<HostPostProcessor>(GetParam(), GetParam() == Backend::cuda ? 1 << 22 : 2);
    }

    HostPostProcessor& room() { return *room_; }

private:
    std::unique_ptr<HostPostProcessor> room_;
};

} // namespace kiln::test
