#pragma once

#include "render/renderer.hpp"

#include <condition_variable>
#include <set>

namespace kiln {

/// A few renderers on one device, for threads that render a batch's pictures side by side.
class RendererPool {
public:
    RendererPool(Device& device, std::size_t size) : device_(device), size_(size) {}

    /// Waits for a renderer, and calls `work` with it. Of the threads that wait, the lowest `index` goes first. If the
    /// work throws, its renderer is destroyed.
    void run(std::size_t index, const std::function<void(Renderer&)>& work);

    /// Waits for the work that has begun, and frees the renderers' memory. No more work begins until resume().
    void pause();
    void resume();

private:
    Device& device_;
    const std::size_t size_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Renderer> idle_;
    std::set<std::size_t> waiting_;
    std::size_t busy_ = 0;
    bool is_paused_ = false;
};

} // namespace kiln
