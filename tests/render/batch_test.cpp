#include "backends/cpu/device.hpp"
#include "render/batch.hpp"
#include "support/flames.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace kiln::test {
namespace {

class Batches : public testing::Test {
protected:
    /// Makes every picture's sink call `write` with the picture's index.
    void write_with(const std::function<void(std::size_t)>& write) {
        batch.open = [write](std::size_t index, const RenderJob&) {
            return [=](const PictureStrip&) { write(index); };
        };
    }

    void SetUp() override {
        write_with([this](std::size_t) { ++written; });
    }

    const std::unique_ptr<Device> device = cpu::open_cpu(1);
    Renderer renderer{*device};
    RenderJob job = make_job(gasket(R"(estimator_radius="0")"), {});
    std::atomic<int> planned = 0, written = 0;
    std::stop_source stop;
    Batch batch{.count = 40, .job = [this](std::size_t) { return ++planned, job; }, .threads = 2};
};

TEST_F(Batches, WriteInOrderAndPlanOnlyALittleAhead) {
    batch.in_order = true;
    write_with([&](std::size_t index) {
        EXPECT_LE(planned - written, 5);
        EXPECT_EQ(written++, int(index));
    });
    const RenderTotals totals = render_batch(renderer, batch);
    EXPECT_EQ(totals.pictures, 40U);
    EXPECT_EQ(totals.statistics.iterations, 40U * 64 * 64);
}

TEST_F(Batches, HoldOnePictureAtATimeUnderATightCap) {
    job.options.memory = 900'000;
    batch.count = 6;
    std::atomic<int> writing = 0;
    write_with([&](std::size_t) {
        EXPECT_EQ(++writing, 1);
        EXPECT_LE(planned - written, 3);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        --writing;
        ++written;
    });
    EXPECT_EQ(render_batch(renderer, batch).strips, 6U);
}

TEST_F(Batches, StopAfterWritingWhatWasRendered) {
    const auto stop_at_a_quarter = [&](double fraction) {
        if (fraction > 0.25) stop.request_stop();
    };
    EXPECT_EQ(render_batch(renderer, batch, {stop_at_a_quarter, stop.get_token()}).pictures, 10U);
    EXPECT_EQ(written, 10);
}

TEST_F(Batches, ThrowAFailureToPlanOrWrite) {
    batch.job = [&](std::size_t index) { return index == 7 ? throw make_error("bad flame") : job; };
    EXPECT_THROW(render_batch(renderer, batch), Error);
    EXPECT_EQ(written, 7);
    batch.count = 5;
    write_with([](std::size_t) { throw make_error("disk full"); });
    EXPECT_THROW(render_batch(renderer, batch), Error);
}

TEST_F(Batches, GoOnPastFailuresThatAreHeard) {
    batch.count = 7;
    batch.job = [&](std::size_t index) {
        RenderJob own = index == 1 ? throw make_error("bad flame") : job;
        if (index == 3) own.options.memory = 1;
        return own;
    };
    write_with([](std::size_t index) {
        if (index == 4) throw make_error("disk full");
    });
    std::vector<std::size_t> done;
    int failures = 0;
    batch.done = [&](std::size_t index, const RenderReport&) { done.push_back(index); };
    batch.failed = [&](const std::exception&) { ++failures; };
    EXPECT_EQ(render_batch(renderer, batch).pictures, 4U);
    EXPECT_EQ(done, (std::vector<std::size_t>{0, 2, 5, 6}));
    EXPECT_EQ(failures, 3);
}

} // namespace
} // namespace kiln::test
