#pragma once
// A fixture for renders in strips and with checkpoints.

#include "render/checkpoint/file.hpp"
#include "render/interface/report.hpp"
#include "render/progressive.hpp"
#include "render/renderer.hpp"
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
    for (int pass = 0; pass < std::ssize(saved.manifest().passes); ++pass)
        saved.read(pass, 0, std::span(totals).subspan(pass * count, count));
    return totals;
}

inline Flame at_quality(Flame flame, double quality) {
    flame.sampling.quality = quality;
    return flame;
}

class Rendering : public BackendTest {
protected:
    struct Rendered {
        std::vector<u8> pixels;
        RenderReport report;
    };

    /// `large` gives the memory, the time, the checkpoints and the shard, and `settings` the rest.
    RenderJob job_of(const Flame& flame, RenderOptions large = {}) const {
        large.seed = settings.seed;
        large.look = settings.look;
        large.mode = settings.mode;
        large.precision = settings.precision;
        large.transparent = settings.transparent;
        large.depth = Depth::sixteen;
        large.specialise = Specialise::never;
        return make_job(flame, large, {.precision = false, .blank = false});
    }

    static StripSink joining(std::vector<u8>& pixels) {
        return [&](const PictureStrip& strip) {
            pixels.insert(pixels.end(), strip.image.rgba.begin(), strip.image.rgba.end());
        };
    }

    /// Stops once the progress is past `stop_at`.
    Rendered render(const Flame& flame, const RenderOptions& large, double stop_at = 2) {
        Rendered rendered;
        std::stop_source stop;
        const RenderControl control{[&](double fraction) {
                                        if (fraction > stop_at) stop.request_stop();
                                    },
                                    stop.get_token(),
                                    [&](const Warning& warning) { notices += "warning: " + warning.text() + '\n'; },
                                    [&](const std::string& notice) { notices += notice + '\n'; }};
        rendered.report = Renderer(device()).render_strips(job_of(flame, large), joining(rendered.pixels), control);
        return rendered;
    }

    /// The picture from a ProgressiveRender alone, with no strips and no ranges.
    std::vector<u8> plain(const Flame& flame) {
        const RenderJob job = job_of(flame);
        ProgressiveRender progressive(device());
        for (int pass = 0; pass < job.passes(); ++pass) {
            progressive.start(job, job.grid(), pass, {}, job.accumulation());
            progressive.run();
            progressive.flush();
            progressive.filter();
        }
        return progressive.image().rgba;
    }

    /// A cap that cuts the picture into at least this many strips.
    std::size_t cap_for(const Flame& flame, std::size_t strips) {
        const RenderJob job = job_of(flame);
        std::size_t cap = 1 << 26;
        while (lay_out_strips(job, device(), {}, {cap, cap}).strips.size() < strips) cap -= cap / 64;
        return cap;
    }

    RenderOptions resuming(const std::string& name) const {
        return {.checkpoint = folder / name, .resume = folder / name};
    }

    /// Short orbits make short steps, so that a small render has several.
    Flame stepped(const std::string& attributes = "") const {
        return at_quality(busy("sub_batch_size=\"20\" " + attributes), on_gpu() ? 6000 : 24);
    }

    RenderOptions settings;
    ScratchFolder folder;
    std::string notices;
};

} // namespace kiln::test
