#include "render/renderer_pool.hpp"

#include <utility>

namespace kiln {

void RendererPool::run(std::size_t index, const std::function<void(Renderer&)>& work) {
    std::unique_lock lock(mutex_);
    waiting_.insert(index);
    changed_.wait(lock, [&] { return !is_paused_ && busy_ < size_ && *waiting_.begin() == index; });
    waiting_.erase(index);
    ++busy_;
    std::optional<Renderer> renderer;
    if (!idle_.empty()) {
        renderer = std::move(idle_.back());
        idle_.pop_back();
    }
    if (busy_ < size_) changed_.notify_all();
    lock.unlock();

    const auto finish = [&] {
        lock.lock();
        if (renderer) idle_.push_back(std::move(*renderer));
        --busy_;
        changed_.notify_all();
    };
    try {
        work(renderer ? *renderer : renderer.emplace(device_));
    } catch (...) {
        renderer.reset();
        finish();
        throw;
    }
    finish();
}

void RendererPool::pause() {
    std::unique_lock lock(mutex_);
    is_paused_ = true;
    changed_.wait(lock, [&] { return busy_ == 0; });
    idle_.clear();
}

void RendererPool::resume() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(is_paused_, false)) changed_.notify_all();
}

} // namespace kiln
