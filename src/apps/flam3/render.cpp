#include "apps/common/interruptible_progress.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/input.hpp"
#include "apps/flam3/pictures.hpp"
#include "apps/flam3/programs.hpp"
#include "render/press.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <future>

namespace kiln::flam3 {
namespace {

/// As flam3 spells it, except that it cannot lead to another folder.
std::string stem_for(std::string_view name) {
    constexpr std::size_t longest = 64;
    std::string stem = printable(truncated(name, longest));
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c <= ' ' || c == '/'; }, '_');
    return stem;
}

PressOptions press_options() {
    // flam3 counts only its histogram, so scripts may give less than any render needs.
    constexpr double least = 0x1p27, most = 0x1p60;
    const auto notify = [](const std::string& message) {
        if (message.starts_with("warning: ")) cli::say(message);
    };
    return {.memory = variable("use_mem") ? std::size_t(std::clamp(real("use_mem", 0), least, most)) : 0,
            .notify = notify};
}

/// Renders flames in turn, each while the one before is written.
class Stills {
public:
    /// False if a flame failed.
    bool render_all() {
        OutputGuard guard = Pictures::make_guard();
        for (std::size_t index = 0; index < file_.size(); ++index) Pictures::claim(guard, path_of(index));
        for (std::size_t index = 0; index < file_.size(); ++index) {
            if (const auto job = prepare(index)) {
                if (!press_) press_.emplace(*(device_ = pictures_.open_device()));
                reporting([&] { draw(index, *job); });
            }
        }
        finish_writing();
        return !has_failed_;
    }

private:
    void reporting(const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            cli::report(error);
            has_failed_ = true;
        }
    }

    std::optional<Job> prepare(std::size_t index) {
        std::optional<Job> job;
        reporting([&] {
            Flame flame = pictures_.adjusted(adopted(file_.flame(index, ReadAs::flam3)));
            flame.sampling.temporal_samples = 1;
            job = make_job(std::move(flame), flame_options_);
            pictures_.complete(job->settings);
            cli::warn(job->warnings);
        });
        return job;
    }

    std::string path_of(std::size_t index) const {
        const std::string& name = file_.name(index);
        return uses_names_ && !name.empty() ? pictures_.path(stem_for(name)) : pictures_.numbered_path(i64(index));
    }

    void draw(std::size_t index, const Job& job) {
        const std::string path = path_of(index);
        pictures_.check(job.flame);
        const Stopwatch stopwatch;
        cli::InterruptibleProgress progress(fmt::format("flame {} of {}", index + 1, file_.size()),
                                            pictures_.verbose());
        std::unique_ptr<ImageWriter> writer;
        PictureRows last;
        int rows_left = job.flame.camera.height;
        const RowSink sink = [&](PictureRows rows) {
            finish_writing();
            if (!writer) writer = pictures_.open(path, job.flame, stopwatch.seconds());
            if ((rows_left -= rows.rows) > 0)
                writer->append(rows.image, rows.first_row, rows.rows);
            else
                last = std::move(rows);
        };
        if (press_->render(job.flame, job.settings, press_options_, sink, std::ref(progress), progress.stop()).stopped)
            return;
        writing_ = std::async(std::launch::async, &Stills::write, this, std::make_unique<DeferInterrupt>(),
                              std::move(writer), std::move(last), path);
    }

    void write(std::unique_ptr<DeferInterrupt> /*until_written*/, std::unique_ptr<ImageWriter> writer,
               const PictureRows& rows, const std::string& path) const {
        writer->append(rows.image, rows.first_row, rows.rows);
        writer->finish();
        if (pictures_.verbose()) cli::say("wrote " + path);
    }

    void finish_writing() {
        if (writing_.valid()) reporting([&] { writing_.get(); });
    }

    const Pictures pictures_;
    const FlameOptions flame_options_ = pictures_.flame_options();
    const PressOptions press_options_ = press_options();
    const bool uses_names_ = integer("name_enable", 0) != 0;
    const FlameFile file_ = open_input();
    std::unique_ptr<Device> device_;
    std::optional<Press> press_;
    std::future<void> writing_;
    bool has_failed_ = false;
};

} // namespace

int render() {
    warn_if_set("nstrips", 1, "Kiln cuts strips where memory needs them, and the picture is the same");
    Stills stills;
    exit_at_once(stills.render_all() ? 0 : 1);
}

} // namespace kiln::flam3
