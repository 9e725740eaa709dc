#include "render/cpu_fallback.hpp"

#include "backends/cpu/device.hpp"
#include "backends/forwarding_device.hpp"

#include <mutex>

namespace kiln {
namespace {

class FallbackDevice final : public ForwardingDevice {
public:
    FallbackDevice(std::unique_ptr<Device> device, int threads)
        : ForwardingDevice(std::move(device)), threads_(threads) {}

    std::unique_ptr<HistogramBuilder> make_histogram_builder() override;

    void prepare(const PlanPart& part, const Accumulation& accumulation) override {
        if (!needs_cpu(*part.plan)) inner_->prepare(part, accumulation);
    }

    void on_warning(const std::function<void(const Warning&)>& listener) override {
        listener_ = listener;
        inner_->on_warning(listener);
    }

    bool needs_cpu(const SamplePlan& plan) const { return !inner_->why_unsupported(plan).empty(); }

    std::unique_ptr<HistogramBuilder> make_cpu_builder(const SamplePlan& plan) {
        std::call_once(opening_, [&] {
            cpu_ = cpu::open_cpu(threads_);
            if (listener_)
                listener_({.kind = Warning::Kind::device,
                           .message = inner_->why_unsupported(plan) +
                                      ", so such flames are rendered on the CPU, which is far slower"});
        });
        return cpu_->make_histogram_builder();
    }

private:
    std::unique_ptr<Device> cpu_;
    int threads_;
    std::once_flag opening_;
    std::function<void(const Warning&)> listener_;
};

/// While the CPU iterates, the device's own builder only holds a copy of the totals for its post-processor.
class FallbackBuilder final : public HistogramBuilder {
public:
    FallbackBuilder(FallbackDevice& device, std::unique_ptr<HistogramBuilder> own)
        : device_(device), own_(std::move(own)) {}

    void start(const PlanPart& part, const Accumulation& accumulation) override {
        if (!device_.needs_cpu(*part.plan)) {
            cpu_.reset();
            return own_->start(part, accumulation);
        }
        auto empty = std::make_shared<SamplePlan>(*part.plan);
        empty->precision = Precision::float32;
        empty_part_ = {empty, part.format.grid, {0, 0}};
        clear_copy();
        if (!cpu_) cpu_ = device_.make_cpu_builder(*part.plan);
        cpu_->start(part, accumulation);
    }

    void extend(const PlanPart& part) override { active().extend(part); }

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
    void clear_copy() { own_->start(empty_part_, {.mode = Mode::packed, .specialise = Specialise::never}); }

    FallbackDevice& device_;
    std::unique_ptr<HistogramBuilder> own_, cpu_;
    PlanPart empty_part_;
};

std::unique_ptr<HistogramBuilder> FallbackDevice::make_histogram_builder() {
    return std::make_unique<FallbackBuilder>(*this, inner_->make_histogram_builder());
}

} // namespace

std::unique_ptr<Device> with_cpu_fallback(std::unique_ptr<Device> device, int threads) {
    return std::make_unique<FallbackDevice>(std::move(device), threads);
}

} // namespace kiln
