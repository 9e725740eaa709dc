#pragma once

#include "backends/histogram_builder.hpp"
#include "postprocess/post_processor.hpp"

#include <functional>
#include <string>

namespace kiln {

enum class Backend { cuda, cpu };

constexpr std::string_view name_of(Backend backend) { return backend == Backend::cuda ? "cuda" : "cpu"; }

/// A GPU, or the CPU's cores. Any thread may call it; it must outlive what it makes.
class Device {
public:
    virtual ~Device() = default;

    virtual Backend backend() const = 0;
    virtual std::string name() const = 0;
    /// Devices of one kind give the same bits: the GPU's name, or the CPU's arithmetic.
    virtual std::string kind() const = 0;
    /// The memory that is free now, where histograms are kept.
    virtual std::size_t free_bytes() const = 0;
    /// Whether the device's renderers can run plans of this precision.
    virtual bool supports(Precision) const { return true; }
    virtual std::unique_ptr<HistogramBuilder> make_histogram_builder() = 0;
    virtual std::unique_ptr<PostProcessor> make_post_processor() = 0;

    /// Starts compiling what a later HistogramBuilder::start() with these arguments will need, and returns at once.
    virtual void prepare(const SamplePlan&, const Accumulation&) {}

    /// Sets who hears that renders have become slower, for instance because a kernel did not compile. Each cause is
    /// reported once, on any thread. Call it before the first render.
    virtual void on_warning(const std::function<void(const std::string&)>&) {}
};

} // namespace kiln
