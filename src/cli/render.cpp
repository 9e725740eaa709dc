#include "cli/render.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/process.hpp"
#include "flame/read.hpp"
#include "flame/write.hpp"
#include "image/encode.hpp"

#include <deque>
#include <set>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// `output` is a folder for NAME.png, or a picture's name that each flame's is added to.
std::vector<RenderRecord> name_all_pictures(const FlameFile& file, const fs::path& output) {
    const std::string ending = lower_case(output.extension().native());
    const bool is_folder = fs::is_directory(output) || (ending != ".png" && ending != ".jpg" && ending != ".jpeg");
    if (is_folder) make_folder(output);
    const std::string before = is_folder ? (output / "").native() : fs::path(output).replace_extension().native() + '-';
    const std::string after = is_folder ? ".png" : output.extension().native();

    std::vector<RenderRecord> pictures;
    std::set<std::string> taken; // In lower case, as some file systems ignore it.
    for (std::size_t index = 0; index < file.size(); ++index) {
        const std::string& name = file.name(index);
        std::string stem = name.empty() ? std::to_string(index) : safe_file_name(name);
        while (!taken.insert(lower_case(stem)).second) stem += fmt::format("-{}", index);
        pictures.push_back({index, name, fmt::format("{}{}{}", before, stem, after)});
    }
    return pictures;
}

std::vector<RenderRecord> name_pictures(const FlameFile& file, const RenderOptions& options) {
    if (options.which == "all") return name_all_pictures(file, options.output);
    if (!options.which && file.size() > 1)
        say(fmt::format("{} holds {} flames; rendering the first (see --flame)", options.file, file.size()));
    const std::size_t index = options.which ? file.find(*options.which) : 0;
    return {{index, file.name(index), options.output}};
}

/// Renders pictures in turn, while the kernels of the next ones compile and the last one is encoded.
class Pipeline {
public:
    Pipeline(const RenderOptions& options, OpeningDevice& device)
        : options_(options), device_(device), file_(FlameFile::open(options.file)),
          pictures_(name_pictures(file_, options)) {
        std::vector<fs::path> others{options.file};
        for (const RenderRecord& picture : pictures_) others.push_back(picture.path);
        check_report_path(options.stats, others);
    }

    std::size_t size() const { return pictures_.size(); }

    /// Returns the pictures that were written, having reported why the others were not.
    std::vector<RenderRecord> run() {
        for (std::size_t at = 0; at < size(); ++at) {
            constexpr std::size_t look_ahead = 8;
            while (jobs_.size() < std::min(look_ahead, size() - at)) take_up(pictures_[at + jobs_.size()]);
            std::future<Job> job = std::move(jobs_.front());
            jobs_.pop_front();
            reporting_errors([&] { draw(job.get(), pictures_[at]); });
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

    /// A flame's fault waits in its future until its turn. The lack of a device ends the run.
    void take_up(const RenderRecord& picture) {
        std::promise<Job> outcome;
        jobs_.push_back(outcome.get_future());
        Job job;
        try {
            job = make_job(file_.flame(picture.index), options_.flame);
            check_image_path(picture.path, job.flame.width, job.flame.height);
        } catch (const Error&) {
            outcome.set_exception(std::current_exception());
            return;
        }
        add_advice(job, options_.flame);
        job.settings.accumulation = {.mode = options_.mode, .specialise = options_.device.kernel};
        job.settings.transparent = options_.transparent;
        Device& device = device_.get();
        if (size() > 1) device.prepare(*make_plan(job.flame, job.settings), job.settings.accumulation);
        outcome.set_value(std::move(job));
    }

    void draw(Job job, RenderRecord record) {
        warn(job.warnings);
        if (!studio_) studio_.emplace(device_.get());
        RenderedPicture picture = [&] {
            Progress progress(size() > 1 ? fmt::format("flame {} of {}", record.index + 1, size()) : "rendering");
            return studio_->render(job.flame, job.settings, std::ref(progress)).value();
        }();
        record.statistics = picture.statistics;
        record.filter_seconds = picture.filter_seconds;
        finish_encoding();
        encoding_ =
            std::async(std::launch::async, encode, std::move(picture.image), std::move(job.flame), std::move(record));
    }

    static RenderRecord encode(const Image& image, const Flame& flame, RenderRecord record) {
        const Stopwatch stopwatch;
        const KeepRunning keep_running;
        write_image(record.path, image, to_xml(flame));
        record.encode_seconds = stopwatch.seconds();
        return record;
    }

    void finish_encoding() {
        if (encoding_.valid()) reporting_errors([&] { written_.push_back(encoding_.get()); });
    }

    const RenderOptions& options_;
    OpeningDevice& device_;
    FlameFile file_;
    std::vector<RenderRecord> pictures_, written_;
    std::deque<std::future<Job>> jobs_;
    std::optional<Studio> studio_;
    std::future<RenderRecord> encoding_;
};

/// Ends the program, unless it throws.
[[noreturn]] void render(const RenderOptions& options) {
    const Stopwatch stopwatch;
    OpeningDevice device(options.device);
    Pipeline pipeline(options, device);
    const std::vector<RenderRecord> written = pipeline.run();
    if (!written.empty() && !options.stats.empty())
        write_stats(options.stats, device.get(), written, stopwatch.seconds());
    if (options.which == "all") say(fmt::format("wrote {} of {}", written.size(), counted(pipeline.size(), "picture")));
    exit_at_once(written.size() == pipeline.size() ? 0 : 1);
}

} // namespace

void add_render(Subcommand& program) {
    Subcommand& command = program.add_subcommand("render", "Render a flame to PNG or JPEG");
    auto& options = command.state<RenderOptions>();
    command
        .add("-o,--output", options.output, any_text("OUT"), "A .png or .jpg file; with --flame all, a folder will do")
        .required();
    command.add("--flame", options.which, any_text("INDEX|NAME|all"), "Counts from 0; the first by default");
    add_picture(command, options.file, options.flame);
    command.add_flag("--transparent", options.transparent, "Writes alpha in place of the background");
    command.add("--mode", options.mode, mode_syntax(), "How samples are summed; only racy loses any");
    command.add("--stats", options.stats, any_text("FILE"), "Writes counts and times to this JSON file");
    add_sampling(command, options.flame, options.device);
    command.on_run([&] { render(options); });
}

} // namespace kiln::cli
