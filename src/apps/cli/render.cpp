#include "apps/cli/render.hpp"

#include "apps/cli/commands.hpp"
#include "apps/cli/json.hpp"
#include "apps/cli/ranks.hpp"
#include "apps/common/console.hpp"
#include "image/encode.hpp"
#include "render/picture_file.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/platform/process.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// `output` is a folder for NAME.png, or a picture's name that each flame's is added to.
std::vector<RenderRecord> name_all_pictures(const FlameFile& file, const fs::path& input, const fs::path& output) {
    const bool is_folder = fs::is_directory(output) || !names_picture(output);
    if (is_folder && Cluster::current().leads()) make_folder(output);
    const std::string before = is_folder ? (output / "").native() : fs::path(output).replace_extension().native() + '-';
    const std::string after = is_folder ? ".png" : output.extension().native();

    std::vector<RenderRecord> pictures;
    std::set<std::string> taken; // In lower case, as some file systems ignore it.
    for (std::size_t index = 0; index < file.size(); ++index) {
        const std::string& name = file.name(index);
        std::string stem = safe_file_name(name);
        if (stem == safe_file_name("")) stem = fmt::format("{}-{}", safe_file_name(input.stem().native()), index);
        while (!taken.insert(lower_case(stem)).second) stem += fmt::format("-{}", index);
        pictures.push_back({index, name, fmt::format("{}{}{}", before, stem, after)});
    }
    return pictures;
}

std::vector<RenderRecord> name_pictures(const FlameFile& file, const RenderOptions& options) {
    if (options.which == "all")
        return name_all_pictures(file, options.file.empty() ? options.resume : options.file, options.output);
    if (!options.which && file.size() > 1 && Cluster::current().leads())
        say(fmt::format("{} holds {} flames; rendering the first (see --flame)", options.file, file.size()));
    const std::size_t index = options.which ? file.find(*options.which) : 0;
    return {{index, file.name(index), options.output}};
}

void claim_outputs(const RenderOptions& options, std::span<const RenderRecord> pictures) {
    OutputGuard guard(options.force);
    guard.add_input(options.file);
    guard.add_input(options.resume);
    // Press goes on from a checkpoint that is there, or refuses it.
    guard.reserve(options.press.checkpoint);
    for (const RenderRecord& picture : pictures) {
        if (picture.path.empty()) continue;
        claim_output(guard, picture.path, FileKind::picture);
        check_image_path(picture.path);
    }
    claim_output(guard, options.stats, FileKind::report);
}

Metadata metadata_for(const RenderOptions& options) { return options.no_metadata ? Metadata::none : Metadata::flame; }

/// A picture whose rows are written in the background, while the next are rendered.
class Encoding {
public:
    Encoding(RenderRecord record, const Job& job, Metadata metadata)
        : record_(std::move(record)), file_(record_.path, job.flame, job.settings, metadata) {}

    void take(PictureRows rows) {
        if (writing_.valid()) writing_.get();
        // A stream leaves no file to finish, and its reader may never come back.
        auto keep = file_to_replace(record_.path) ? std::make_unique<DeferInterrupt>() : nullptr;
        writing_ = std::async(std::launch::async, [this, own = std::move(rows), keep = std::move(keep)]() mutable {
            const auto until_written = std::move(keep);
            file_.take(own);
        });
    }

    RenderRecord finish(const PressReport& report) {
        if (writing_.valid()) writing_.get();
        record_.report = report;
        record_.encode_seconds = file_.seconds();
        return record_;
    }

private:
    RenderRecord record_;
    PictureFile file_;
    std::future<void> writing_;
};

/// Renders pictures in turn, while the kernels of the next ones compile and the last one is encoded.
class Pipeline {
public:
    Pipeline(const RenderOptions& options, FlameFile file, OpeningDevice& device)
        : options_(options), device_(device), file_(std::move(file)), pictures_(name_pictures(file_, options)) {
        const std::vector<std::size_t> sizes = cluster_.gather(size());
        if (sizes.front() != size()) throw make_error("the flames to render are not those of rank 0");
        if (cluster_.leads()) claim_outputs(options, pictures_);
    }

    std::size_t size() const { return pictures_.size(); }

    /// Returns the pictures that were written, having reported why the others were not.
    std::vector<RenderRecord> run() {
        for (std::size_t at = 0; at < size(); ++at) {
            constexpr std::size_t look_ahead = 8;
            while (jobs_.size() < std::min(look_ahead, size() - at)) take_up(pictures_[at + jobs_.size()]);
            const std::optional<Job> job = next_job();
            // The other ranks would wait for one that has given up on a picture.
            if (job && cluster_.size() > 1)
                draw(*job, pictures_[at]);
            else if (job)
                reporting_errors([&] { draw(*job, pictures_[at]); });
        }
        finish_encoding();
        return written_;
    }

private:
    template <class Work> static void reporting_errors(const Work& work) {
        try {
            work();
        } catch (const std::exception& error) {
            report(error);
        }
    }

    Press& press() { return press_ ? *press_ : press_.emplace(device_.get(), cluster_); }

    /// A flame's fault waits in its future until its turn. The lack of a device ends the run.
    void take_up(const RenderRecord& picture) {
        std::promise<Job> outcome;
        jobs_.push_back(outcome.get_future());
        Job job;
        try {
            job = make_job(options_.tone.applied_to(file_.flame(picture.index, options_.reading)), options_.flame);
            choose_pixels(job, picture.path);
        } catch (const Error&) {
            outcome.set_exception(std::current_exception());
            return;
        }
        FlameOptions replaced = options_.flame;
        if (options_.press.seconds) replaced.quality = job.flame.sampling.quality;
        add_advice(job, replaced);
        job.settings.accumulation = {.mode = options_.mode, .specialise = options_.device.kernel};
        Press& opened = press();
        if (size() > 1) opened.prepare(job.flame, job.settings);
        outcome.set_value(std::move(job));
    }

    void choose_pixels(Job& job, const fs::path& path) const {
        RenderSettings& settings = job.settings;
        settings.transparent = options_.transparent;
        settings.depth = !options_.depth        ? options_.remembered_depth
                         : options_.depth == 16 ? Depth::sixteen
                                                : Depth::eight;
        if (path.empty()) return;
        fit_to_file(settings, path, job.flame, options_.depth, metadata_for(options_));
        if (settings.transparent != options_.transparent) job.warnings.push_back(no_alpha_warning(path));
    }

    /// Nothing if the flame is refused. A refusal that not every rank shares is thrown.
    std::optional<Job> next_job() {
        std::future<Job> outcome = std::move(jobs_.front());
        jobs_.pop_front();
        try {
            Job job = outcome.get();
            cluster_.gather(1);
            return job;
        } catch (const Error& error) {
            if (std::ranges::count(cluster_.gather(0), 1) > 0) throw;
            if (cluster_.leads()) report(error);
            return std::nullopt;
        }
    }

    /// A BMP or a TGA is encoded in one piece, so all of its pixels come out of the cap.
    PressOptions press_options(const Flame& flame, const fs::path& path) const {
        PressOptions options = options_.press;
        if (options.memory == 0 || path.empty() || !needs_whole_picture(format_of(path))) return options;
        const std::size_t whole = std::size_t(4) * flame.camera.width * flame.camera.height;
        if (whole >= options.memory)
            throw make_error(
                "cannot write {} within --memory: BMP and TGA need the whole picture, {} MiB; PNG does not",
                path.string(), divide_up(whole, std::size_t(1) << 20));
        options.memory -= whole;
        return options;
    }

    void draw(const Job& job, const RenderRecord& record) {
        if (cluster_.leads()) warn(job.warnings);
        // An interrupt then stops the render, which has a checkpoint to save or a half-written picture to remove.
        std::optional<DeferInterrupt> defer_interrupt;
        if (!options_.press.checkpoint.empty()) defer_interrupt.emplace();
        auto encoding = std::make_unique<Encoding>(record, job, metadata_for(options_));
        const RowSink sink = [&](PictureRows rows) {
            finish_encoding();
            if (rows.rows < job.flame.camera.height && !defer_interrupt) defer_interrupt.emplace();
            encoding->take(std::move(rows));
        };

        Progress progress(size() > 1 ? fmt::format("flame {} of {}", record.index + 1, size()) : "rendering");
        PressOptions options = press_options(job.flame, record.path);
        options.notify = say;
        const StopOnInterrupt stop;
        const auto watch = [&](double share) {
            if (cluster_.leads()) progress(share);
        };
        PressReport outcome;
        try {
            outcome = press().render(job.flame, job.settings, options, record.path.empty() ? RowSink() : sink, watch,
                                     stop.token());
        } catch (const Error&) {
            // When only the last save has failed, every row has arrived, and the picture is still written.
            reporting_errors([&] { encoding->finish({}); });
            throw;
        }
        if (outcome.stopped) {
            encoding.reset();
            finish_encoding();
            defer_interrupt.reset();
            throw make_error("another rank was interrupted");
        }
        finish_encoding();
        encoding_ = std::move(encoding);
        encoded_report_ = outcome;
        if (outcome.strips > 1) finish_encoding();
    }

    void finish_encoding() {
        if (const auto last = std::move(encoding_))
            reporting_errors([&] { written_.push_back(last->finish(encoded_report_)); });
    }

    const Cluster& cluster_ = Cluster::current();
    const RenderOptions& options_;
    OpeningDevice& device_;
    FlameFile file_;
    std::vector<RenderRecord> pictures_, written_;
    std::deque<std::future<Job>> jobs_;
    std::optional<Press> press_;
    std::unique_ptr<Encoding> encoding_; ///< Of the last picture.
    PressReport encoded_report_;
};

/// Ends the program, unless it throws.
[[noreturn]] void render(RenderOptions& options, const CLI::App& command, const Cluster& cluster,
                         const Stopwatch& stopwatch) {
    for (const std::string& output : {options.output, options.stats}) keep_messages_out_of(output);
    OpeningDevice device(options.device);
    Pipeline pipeline(options, open_flames(options, command), device);
    const std::vector<RenderRecord> written = pipeline.run();
    if (cluster.leads() && !written.empty() && !options.stats.empty())
        write_stats(options.stats, device.get(), written, stopwatch.seconds());
    if (cluster.leads() && options.which == "all")
        say(fmt::format("wrote {} of {}", written.size(), counted(pipeline.size(), "picture")));
    cluster.leave();
    exit_at_once(!cluster.leads() || written.size() == pipeline.size() ? 0 : 1);
}

} // namespace

void add_render(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("render", "Render a flame to PNG, JPEG or EXR");
    const auto options = std::make_shared<RenderOptions>();
    add_render_options(command, *options);
    command.callback([options, &command] {
        const Stopwatch stopwatch;
        run_on_every_rank(command.count("--share") > 0, [&](const Cluster& cluster) {
            settle_options(*options, command);
            render(*options, command, cluster, stopwatch);
        });
    });
}

} // namespace kiln::cli
