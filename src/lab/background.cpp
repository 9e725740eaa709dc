#include "lab/background.hpp"

namespace kiln::lab {

void BackgroundLab::start(std::size_t first, std::size_t end) {
    if (busy()) return;
    change([&](State& state) {
        state.running = first;
        state.progress = 0;
        state.error.clear();
    });
    thread_ = std::jthread([=, this](const std::stop_token& stop) { work(stop, first, end); });
}

BackgroundLab::State BackgroundLab::state() const {
    const std::lock_guard lock(mutex_);
    return state_;
}

void BackgroundLab::change(const std::function<void(State&)>& edit) {
    const std::lock_guard lock(mutex_);
    edit(state_);
}

void BackgroundLab::work(const std::stop_token& stop, std::size_t first, std::size_t end) {
    try {
        Lab lab(device_);
        change([&](State& state) { state.hardware = hardware_text(lab.hardware()); });
        for (std::size_t index = first; index < end && !stop.stop_requested(); ++index) {
            const auto progress = [&](double fraction) {
                change([&](State& state) {
                    state.running = index;
                    state.progress = fraction;
                });
            };
            const auto result = std::make_shared<const Result>(lab.run(experiments()[index], stop, progress));
            change([&](State& state) { state.results[index] = result; });
        }
    } catch (const std::exception& error) {
        change([&](State& state) { state.error = error.what(); });
    }
    change([](State& state) { state.running.reset(); });
}

} // namespace kiln::lab
