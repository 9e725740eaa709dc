#include "render/cpu_fallback.hpp"

#include "backends/cpu/device.hpp"

#include <mutex>

namespace kiln {
namespace {

class FallbackDevice final : public Device {
public:
    FallbackDevice(std::unique_ptr<Device> device, int threads) : device_(std::move(device)), threads_(threads) {}

    Backend backend() const override { return device_->backend(); }
    std::string name() const override { return device_->name(); }
    std::string kind() const override { return device_->kind(); }
    std::size_t free_bytes() const override { return device_->free_bytes(); }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override;
    std::unique_ptr<PostProcessor> make_post_processor() override { return device_->make_post_processor(); }

    void prepare(const SamplePlan& plan, const Accumulation& accumulation) override {
        if (!needs_cpu(plan)) device_->prepare(plan, accumulation);
    }

    void on_warning(const std::function<void(const std::string&)>& listener) override {
        listener_ = listener;
        device_->on_warning(listener);
    }

    bool needs_cpu(const SamplePlan& plan) const { return !device_->supports(plan.precision); }

    std::unique_ptr<HistogramBuilder> make_cpu_builder() {
        std::call_once(opening_, [&] {
            cpu_ = cpu::open_cpu(threads_);
            if (listener_)
                listener_("the GPU needs NVRTC for double precision and cannot use it, so flames in double precision "
                          "are rendered on the CPU, which is far slower");
        });
        return cpu_->make_histogram_builder();
    }

private:
    std::unique_ptr<Device> device_, cpu_;
    int threads_;
    std::once_flag opening_;
    std::function<void(const std::string&)> listener_;
};

/// While the CPU iterates, the device's renderer only holds a copy of the totals for the device's developer.
class FallbackBuilder final : public HistogramBuilder {
public:
    FallbackBuilder(FallbackDevice& device, std::unique_ptr<HistogramBuilder> own)
        : device_(device), own_(std::move(own)) {}

    void start(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation) override {
        if (!device_.needs_cpu(*plan)) {
            cpu_.reset();
            return own_->start(std::move(plan), accumulation);
        }
        auto empty = std::make_shared<SamplePlan>(*plan);
        empty->precision = Precision::float32;
        empty->orbits = within(empty->orbits, {0, 0});
        empty_plan_ = std::move(empty);
        clear_copy();
        if (!cpu_) cpu_ = device_.make_cpu_builder();
        cpu_->start(std::move(plan), accumulation);
    }

    void extend(std::shared_ptr<const SamplePlan> plan) override { active().extend(std::move(plan)); }

    void add(std::size_t first_total, std::span<const u64> on_host) override {
        if (cpu_) cpu_->add(first_total, on_host);
        own_->add(first_total, on_host);
    }

    // Callers size their first call for the device, which may be thousands of times as fast.
    void advance(u64 iterations) override {
        constexpr u64 max_cpu_iterations = 1 << 21;
        active().advance(cpu_ ? std::min(iterations, max_cpu_iterations) : iterations);
    }

    double progress() const override { return active().progress(); }

    Statistics flush() override {
        const Statistics statistics = active().flush();
        if (cpu_) {
            const HistogramView made = cpu_->totals();
            clear_copy();
            own_->add(0, {made.totals, made.format.total_count()});
            own_->flush();
        }
        return statistics;
    }

    HistogramView totals() const override { return own_->totals(); }
    void read(std::size_t first_total, std::span<u64> to_host) const override { active().read(first_total, to_host); }

private:
    HistogramBuilder& active() const { return cpu_ ? *cpu_ : *own_; }
    void clear_copy() { own_->start(empty_plan_, {.mode = Mode::packed, .specialise = Specialise::never}); }

    FallbackDevice& device_;
    std::unique_ptr<HistogramBuilder> own_, cpu_;
    std::shared_ptr<const SamplePlan> empty_plan_;
};

std::unique_ptr<HistogramBuilder> FallbackDevice::make_histogram_builder() {
    return std::make_unique<FallbackBuilder>(*this, device_->make_histogram_builder());
}

} // namespace

std::unique_ptr<Device> with_cpu_fallback(std::unique_ptr<Device> device, int threads) {
    return std::make_unique<FallbackDevice>(std::move(device), threads);
}

} // namespace kiln
