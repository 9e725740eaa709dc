#pragma once
// Rendering through a Press, and looking into what it saved.

#include "render/press.hpp"
#include "render/strips.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"
#include "support/folders.hpp"

namespace kiln::test {

namespace fs = std::filesystem;

inline testing::AssertionResult is_refused(const std::function<void()>& work, const std::string& part) {
    try {
        work();
    } catch (const Error& error) {
        return testing::AssertionResult(std::string(error.what()).find(part) != std::string::npos) << error.what();
    }
    return testing::AssertionFailure() << "nothing was refused";
}

#define EXPECT_REFUSED(work, part) EXPECT_TRUE(is_refused([&] { work; }, part))

inline std::vector<u64> totals_in(const fs::path& path) {
    const Checkpoint saved(path);
    const std::size_t count = saved.manifest().format.total_count();
    std::vector<u64> totals(count * saved.manifest().passes.size());
    for (int pass = 0; pass < saved.manifest().flame.sampling.passes; ++pass)
        saved.read(pass, 0, std::span(totals).subspan(pass * count, count));
    return totals;
}

inline Flame at_quality(Flame flame, double quality) {
    flame.sampling.quality = quality;
    return flame;
}

class Pressing : public BackendTest {
protected:
    struct Pressed {
        std::vector<u8> pixels;
        PressReport report;
    };

    /// Stops once the progress is past `stop_at`.
    Pressed press(const Flame& flame, PressOptions options, double stop_at = 2) {
        Pressed pressed;
        options.notify = [&](const std::string& message) { notices += message + '\n'; };
        const auto join = [&](const PictureRows& rows) {
            const u8* first = rows.image.rgba.data() + rows.first_row * rows.image.row_bytes();
            pressed.pixels.insert(pressed.pixels.end(), first, first + rows.rows * rows.image.row_bytes());
        };
        std::stop_source stop;
        const auto watch = [&](double share) {
            if (share > stop_at) stop.request_stop();
        };
        pressed.report = Press(device()).render(flame, settings, options, join, watch, stop.get_token());
        return pressed;
    }

    std::vector<u8> plain(const Flame& flame) { return render_picture(device(), flame, settings).value().image.rgba; }

    /// A cap that cuts the picture into at least this many strips.
    std::size_t cap_for(const Flame& flame, std::size_t strips) {
        const int channels = probe_plan(flame, settings)->format.channels;
        std::size_t cap = 1 << 26;
        while (lay_out_strips(flame, settings, channels, {device().backend(), cap, cap}).strips.size() < strips)
            cap -= cap / 64;
        return cap;
    }

    PressOptions resuming(const std::string& name) const {
        return {.resume = std::make_shared<Checkpoint>(folder / name), .checkpoint = folder / name};
    }

    /// Short orbits make short steps, so that a small render has several.
    Flame stepped(const std::string& attributes = "") const {
        return at_quality(busy("sub_batch_size=\"20\" " + attributes), on_gpu() ? 6000 : 24);
    }

    RenderSettings settings{.accumulation = {.specialise = Specialise::never}, .depth = Depth::sixteen};
    ScratchFolder folder;
    std::string notices;
};

} // namespace kiln::test
