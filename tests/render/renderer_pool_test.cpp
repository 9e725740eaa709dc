#include "backends/cpu/device.hpp"
#include "render/renderer_pool.hpp"
#include "util/error.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <latch>
#include <thread>

namespace kiln::test {
namespace {

class RendererPools : public testing::Test {
protected:
    const std::unique_ptr<Device> device = cpu::open_cpu(1);
    RendererPool pool{*device, 2};
};

TEST_F(RendererPools, RunAsManyAtOnceAsTheyHaveRenderers) {
    std::latch both(2);
    std::atomic<int> running = 0, begun = 0;
    const auto work = [&](Renderer&) {
        EXPECT_LE(++running, 2);
        if (++begun <= 2) both.arrive_and_wait();
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        --running;
    };
    std::vector<std::jthread> threads;
    for (std::size_t index = 0; index < 8; ++index) threads.emplace_back([&, index] { pool.run(index, work); });
    threads.clear();
    EXPECT_EQ(begun, 8);
}

TEST_F(RendererPools, GoOnAfterFailures) {
    for (std::size_t index = 0; index < 3; ++index)
        EXPECT_THROW(pool.run(index, [](Renderer&) { throw make_error("no memory"); }), Error);
}

TEST_F(RendererPools, BeginNothingWhilePaused) {
    pool.pause();
    auto work = std::async(std::launch::async, [&] { pool.run(0, [](Renderer&) {}); });
    EXPECT_EQ(work.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    pool.resume();
    work.get();
}

} // namespace
} // namespace kiln::test
