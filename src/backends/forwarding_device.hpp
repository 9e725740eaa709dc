#pragma once

#include "backends/device.hpp"

namespace kiln {

/// The base of a device that changes a few of another's answers.
class ForwardingDevice : public Device {
public:
    explicit ForwardingDevice(std::unique_ptr<Device> inner) : inner_(std::move(inner)) {}

    Backend backend() const override { return inner_->backend(); }
    std::string name() const override { return inner_->name(); }
    std::string kind() const override { return inner_->kind(); }
    DeviceTraits traits() const override { return inner_->traits(); }
    std::size_t free_bytes() const override { return inner_->free_bytes(); }
    std::size_t bytes_for(const HistogramFormat& strip, Mode mode, Depth depth) const override {
        return inner_->bytes_for(strip, mode, depth);
    }
    std::size_t max_strip_cells(const SamplePlan& plan) const override { return inner_->max_strip_cells(plan); }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override { return inner_->make_histogram_builder(); }
    std::unique_ptr<PostProcessor> make_post_processor() override { return inner_->make_post_processor(); }
    std::shared_ptr<void> allocate(std::size_t bytes, std::string_view purpose) override {
        return inner_->allocate(bytes, purpose);
    }
    void copy(void* to, const void* from, std::size_t bytes) override { inner_->copy(to, from, bytes); }
    void map_loss(const LossMap& map) override { inner_->map_loss(map); }

protected:
    std::unique_ptr<Device> inner_;
};

} // namespace kiln
