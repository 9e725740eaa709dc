#pragma once
// The threads that work ahead of a batch. They plan its next pictures, and on a GPU they also render the small and
// the quick ones.

#include "render/batch.hpp"
#include "render/renderer_pool.hpp"

#include <condition_variable>
#include <future>
#include <map>
#include <thread>

namespace kiln {

/// A job, and its picture if that has been rendered already.
struct PlannedJob {
    struct Rendered {
        std::vector<PictureStrip> strips;
        std::vector<Warning> warnings;
        RenderReport report;
    };

    RenderJob job;
    double seconds = 0; ///< Spent on planning.
    std::optional<Rendered> rendered;
};

/// The bytes that a batch's waiting jobs may take, and likewise the pixels that are being written.
std::size_t max_waiting_bytes(const RenderJob& job);

class BatchPlanner {
public:
    /// Up to `threads` jobs are planned beside the one that is due.
    BatchPlanner(const Renderer& renderer, const Batch& batch, const std::stop_token& stop, int threads);
    ~BatchPlanner();

    /// Waits for the next job of the batch. Throws what making it threw.
    PlannedJob take();

private:
    void work();
    bool may_start() const;
    std::size_t device_bytes_of(const RenderJob& job) const;
    bool may_share_device(const RenderJob& job) const;
    bool is_small(const RenderJob& job) const;
    bool is_quick(const RenderJob& job) const;
    PlannedJob plan(std::size_t index);
    std::optional<PlannedJob::Rendered> render(std::size_t index, const RenderJob& job);
    void resume_rendering();
    /// Lets the threads go this many jobs past those that have been taken.
    void work_ahead(std::size_t jobs, std::size_t threads);
    /// Works ahead as far as suits jobs like this one.
    void work_ahead_of(const RenderJob& job);

    const Renderer& renderer_;
    const Batch& batch_;
    const std::size_t planning_threads_;
    const std::size_t free_bytes_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> on_callers_stop_;
    RendererPool for_small_pictures_, for_quick_pictures_;

    std::mutex mutex_;
    std::condition_variable job_is_ready_, may_work_;
    std::map<std::size_t, std::future<PlannedJob>> ready_;
    std::size_t started_ = 0, taken_ = 0, max_ahead_ = 0;
    std::size_t ready_bytes_ = 0, max_bytes_ = 0;
    bool is_closing_ = false;
    std::vector<std::jthread> threads_; ///< Last, so that they end before what they use does.
};

} // namespace kiln
