#include "backends/cpu/device.hpp"
#include "backends/forwarding_device.hpp"
#include "render/batch.hpp"
#include "support/flames.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <set>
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
    std::set<std::size_t> failures;
    batch.done = [&](std::size_t index, const RenderReport&) { done.push_back(index); };
    batch.failed = [&](std::size_t index, const std::exception&) { failures.insert(index); };
    EXPECT_EQ(render_batch(renderer, batch).pictures, 4U);
    EXPECT_EQ(done, (std::vector<std::size_t>{0, 2, 5, 6}));
    EXPECT_EQ(failures, (std::set<std::size_t>{1, 3, 4}));
}

/// The CPU, posing as a GPU with a memory of its own.
class PosingAsGpu final : public ForwardingDevice {
public:
    explicit PosingAsGpu(std::size_t free_bytes = 1 << 30) : ForwardingDevice(cpu::open_cpu(1)), free_(free_bytes) {}

    DeviceTraits traits() const override {
        DeviceTraits traits = inner_->traits();
        traits.has_own_memory = traits.runs_behind = true;
        traits.orbits_to_fill = 80;
        return traits;
    }
    std::size_t free_bytes() const override { return free_; }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override {
        ++builders;
        return inner_->make_histogram_builder();
    }
    void copy(void* to, const void* from, std::size_t bytes) override {
        ++copies;
        inner_->copy(to, from, bytes);
    }

    std::atomic<int> builders = 0, copies = 0;

private:
    std::size_t free_;
};

TEST_F(Batches, RenderSmallPicturesSideBySideWhileOneIsHeldUp) {
    PosingAsGpu gpu;
    Renderer on_gpu(gpu);
    const auto job_of = [&](std::size_t index) {
        return make_job(job.flame, {.quality = index == 30 ? 100.0 : 1, .seed = index});
    };
    std::promise<void> twentieth_is_planned;
    batch.job = [&](std::size_t index) {
        if (index == 20) twentieth_is_planned.set_value();
        if (index == 1) twentieth_is_planned.get_future().wait();
        return job_of(index);
    };
    std::vector<Image> images;
    batch.in_order = true;
    batch.open = [&](std::size_t, const RenderJob&) {
        return [&](PictureStrip strip) { images.push_back(std::move(strip.image)); };
    };
    EXPECT_EQ(render_batch(on_gpu, batch).pictures, 40U);
    EXPECT_GE(gpu.builders, 3) << "one for each thread, and one for the large picture";
    for (std::size_t index = 0; index < images.size(); ++index)
        EXPECT_TRUE(images[index].rgba == renderer.render(job_of(index)).value().image().rgba) << index;
}

TEST_F(Batches, RenderAFewQuickPicturesAtOnceAndALargeOneAlone) {
    PosingAsGpu gpu(16 << 20);
    Renderer on_gpu(gpu);
    batch.count = 24;
    batch.threads = 8;
    batch.job = [&](std::size_t index) {
        const int side = index == 9 ? 360 : 60 + int(index) % 3;
        return make_job(job.flame, {.width = side, .height = side, .quality = index == 9 ? 1.0 : 50, .seed = index});
    };
    std::vector<Image> images(batch.count);
    int builders_before = 0;
    batch.open = [&](std::size_t index, const RenderJob&) {
        if (index == 9) builders_before = gpu.builders;
        return [&, index](PictureStrip strip) { images[index] = std::move(strip.image); };
    };
    EXPECT_EQ(render_batch(on_gpu, batch).pictures, 24U);
    EXPECT_LE(builders_before, 3);
    EXPECT_GE(gpu.builders, builders_before + 2) << "the quick pictures' memory is freed for the large one";
    for (std::size_t index = 0; index < images.size(); ++index)
        EXPECT_TRUE(images[index].rgba == renderer.render(batch.job(index)).value().image().rgba) << index;
}

TEST_F(Batches, StopAndFailSideBySideToo) {
    PosingAsGpu gpu;
    Renderer on_gpu(gpu);
    batch.count = 100'000;
    const auto stop_soon = [&](double fraction) {
        if (fraction > 1e-4) stop.request_stop();
    };
    EXPECT_LT(render_batch(on_gpu, batch, {stop_soon, stop.get_token()}).pictures, 1000U);
    batch.job = [&](std::size_t index) { return index == 7 ? throw make_error("bad flame") : job; };
    written = 0;
    EXPECT_THROW(render_batch(on_gpu, batch), Error);
    EXPECT_EQ(written, 7);
}

TEST_F(Batches, LeavePicturesOnTheGpuOnlyWhileThereIsRoom) {
    PosingAsGpu gpu(16 << 20);
    Renderer on_gpu(gpu);
    const std::vector<Flame> flames(100, job.flame);
    const std::vector<u8> expected = renderer.render(job).value().image().rgba;
    const auto pictures = on_gpu.render_many(flames, {.on_device = true});
    const DeviceBytes first = pictures.front().value().device_bytes();
    EXPECT_EQ(gpu.copies, 0);
    const DeviceBytes last = pictures.back().value().device_bytes();
    EXPECT_EQ(gpu.copies, 1);
    for (const DeviceBytes& bytes : {first, last})
        EXPECT_TRUE(std::ranges::equal(std::span(static_cast<const u8*>(bytes.data()), bytes.size()), expected));
    for (const auto& picture : pictures) EXPECT_TRUE(picture.value().image().rgba == expected);
}

} // namespace
} // namespace kiln::test
