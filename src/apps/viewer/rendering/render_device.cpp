#include "apps/viewer/rendering/render_device.hpp"

#include "render/devices.hpp"

#include <utility>

namespace kiln::viewer {

RenderDevice::RenderDevice(Device& first, int cpu_threads, std::function<void()> wake)
    : cpu_threads_(cpu_threads), current_(&first) {
    warnings_->wake = std::move(wake);
    first.on_warning([warnings = warnings_](const Warning& warning) { warnings->add(warning.text()); });
}

void RenderDevice::Warnings::add(const std::string& message) {
    const std::lock_guard lock(mutex);
    messages.push_back(message);
    wake();
}

std::vector<std::string> RenderDevice::take_warnings() {
    const std::lock_guard lock(warnings_->mutex);
    return std::exchange(warnings_->messages, {});
}

const Device* RenderDevice::replacement() const {
    const std::lock_guard lock(mutex_);
    return replacement_.get();
}

void RenderDevice::replace(const std::string& reason) {
    const std::lock_guard lock(mutex_);
    if (replacement_) return;
    replacement_ = open_device(Backend::cpu, cpu_threads_).device;
    current_ = replacement_.get();
    warnings_->add(fmt::format("The GPU has failed, so the CPU renders until Kiln is started again. Your edits are "
                               "kept. The cause: {}",
                               reason));
}

} // namespace kiln::viewer
