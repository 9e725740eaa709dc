#include "apps/common/interruptible_progress.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/input.hpp"
#include "apps/flam3/pictures.hpp"
#include "apps/flam3/programs.hpp"
#include "render/batch.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::flam3 {
namespace {

/// A file name for a flame, as flam3 spells it, except that it cannot lead to another folder.
std::string stem_for(std::string_view name) {
    constexpr std::size_t max_length = 64;
    std::string stem = printable(truncated(name, max_length));
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c <= ' ' || c == '/'; }, '_');
    return stem;
}

} // namespace

int render() {
    warn_if_set("nstrips", 1, "Kiln cuts strips where memory needs them, and the picture is the same");
    const Pictures pictures;
    const bool uses_names = integer("name_enable", 0) != 0;
    const FlameFile file = open_input();
    const auto path_of = [&](std::size_t index) {
        const std::string& name = file.name(index);
        return uses_names && !name.empty() ? pictures.path(stem_for(name)) : pictures.numbered_path(i64(index));
    };
    OutputGuard guard = Pictures::make_guard();
    for (std::size_t index = 0; index < file.size(); ++index) Pictures::claim(guard, path_of(index));

    Batch batch{.count = file.size(),
                .failed = [](std::size_t, const std::exception& error) { cli::report(error); },
                .in_order = pictures.share_one_path(),
                .threads = pictures.threads()};
    batch.job = [&](std::size_t index) {
        Flame flame = pictures.adjusted(as_flam3(file.flame(index, ReadAs::flam3)));
        flame.sampling.temporal_samples = 1;
        return make_job(std::move(flame), pictures.options());
    };
    batch.open = [&](std::size_t index, const RenderJob& job) {
        std::ranges::for_each(job.warnings, show_warning);
        pictures.check(job.flame);
        return pictures.open(path_of(index), job.flame);
    };
    batch.done = [&](std::size_t index, const RenderReport& report) {
        if (pictures.verbose() && !report.stopped) cli::say("wrote " + path_of(index));
    };
    const std::unique_ptr<Device> device = pictures.open_device();
    Renderer renderer(*device);
    const RenderTotals written = [&] {
        cli::InterruptibleProgress progress(cli::counted(file.size(), "flame"), pictures.verbose());
        return render_batch(renderer, batch, {std::ref(progress), progress.stop(), show_warning});
    }();
    exit_at_once(written.pictures == file.size() ? 0 : 1);
}

} // namespace kiln::flam3
