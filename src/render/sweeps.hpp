#pragma once
// How a Press carries out an order.

#include "render/order.hpp"
#include "render/strips.hpp"

namespace kiln {

struct SweepTools {
    const Device& device;
    const Cluster& cluster;
    HistogramBuilder& builder;
    PostProcessor& post_processor;
};

/// Samples, saves and draws, as Press::render() describes.
PressReport run_sweeps(const SweepTools& tools, Order order, std::span<const Strip> strips,
                       const RenderSettings& settings, const PressOptions& options, const RowSink& sink,
                       const ProgressCallback& progress, const std::stop_token& stop);

} // namespace kiln
