#include "apps/cli/commands.hpp"
#include "apps/cli/json.hpp"
#include "apps/cli/ranks.hpp"
#include "apps/cli/render_options.hpp"
#include "apps/common/console.hpp"
#include "image/writer.hpp"
#include "render/batch.hpp"
#include "render/picture_file.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/platform/process.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <set>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Names a picture for each flame. `output` is a folder for NAME.png, or a file name that gets -NAME before its ending.
std::vector<RenderRecord> name_all_pictures(const FlameFile& file, const fs::path& input, const fs::path& output) {
    const bool is_folder = fs::is_directory(output) || !names_picture(output);
    if (is_folder && Ranks::current().leads()) make_folder(output);
    const std::string before = is_folder ? (output / "").native() : fs::path(output).replace_extension().native() + '-';
    const std::string after = is_folder ? ".png" : output.extension().native();

    std::vector<RenderRecord> pictures;
    std::set<std::string> taken; // The names are kept in lower case, as some file systems ignore it.
    for (std::size_t index = 0; index < file.size(); ++index) {
        const std::string& name = file.name(index);
        std::string stem = safe_file_name(name);
        if (stem == safe_file_name("")) stem = fmt::format("{}-{}", safe_file_name(input.stem().native()), index);
        while (!taken.insert(lower_case(stem)).second) stem += fmt::format("-{}", index);
        pictures.push_back({index, name, fmt::format("{}{}{}", before, stem, after)});
    }
    return pictures;
}

std::vector<RenderRecord> name_pictures(const FlameFile& file, const RenderArguments& arguments) {
    if (arguments.which == "all")
        return name_all_pictures(file, arguments.file.empty() ? arguments.options.resume.native() : arguments.file,
                                 arguments.output);
    if (!arguments.which && file.size() > 1 && Ranks::current().leads())
        say(fmt::format("{} holds {} flames; rendering the first (see --flame)", arguments.file, file.size()));
    const std::size_t index = arguments.which ? file.find(*arguments.which) : 0;
    return {{index, file.name(index), arguments.output}};
}

void claim_outputs(const RenderArguments& arguments, std::span<const RenderRecord> pictures) {
    OutputGuard guard(arguments.force);
    guard.add_input(arguments.file);
    guard.add_input(arguments.options.resume);
    // The renderer goes on from a checkpoint that is there, or refuses it.
    guard.reserve(arguments.options.checkpoint);
    for (const RenderRecord& picture : pictures) {
        if (picture.path.empty()) continue;
        claim_output(guard, picture.path, FileKind::picture);
        check_image_path(picture.path);
    }
    claim_output(guard, arguments.stats, FileKind::report);
}

/// Returns the pictures that were written, having reported why the others were not.
std::vector<RenderRecord> write_pictures(const FlameFile& file, std::span<const RenderRecord> pictures,
                                         const RenderArguments& arguments, const CLI::App& command,
                                         OpeningDevice& device) {
    const Ranks& ranks = Ranks::current();
    const fs::path& checkpoint = arguments.options.checkpoint;
    std::vector<RenderRecord> written;
    Batch batch{.count = pictures.size(), .failed = report, .threads = arguments.device.threads};
    batch.job = [&](std::size_t at) {
        RenderJob job = job_for(file, pictures[at].index, arguments, command);
        const bool transparent = job.options.transparent;
        if (const fs::path& path = pictures[at].path; !path.empty()) {
            fit_to_file(job.options, path, job.flame, arguments.bits, arguments.metadata());
            if (job.options.transparent != transparent) job.warnings.push_back(no_alpha_warning(path));
        }
        return job;
    };
    // A lone job is made, or refused, while the device is still opening.
    if (pictures.size() == 1 && ranks.size() == 1) batch.job = [job = batch.job(0)](std::size_t) { return job; };
    batch.open = [&](std::size_t at, const RenderJob& job) {
        if (ranks.leads()) warn(job.warnings);
        const fs::path& path = pictures[at].path;
        return path.empty() ? StripSink() : picture_file(path, job.flame, job.options, arguments.metadata());
    };
    batch.done = [&](std::size_t at, const RenderReport& outcome) {
        if (!outcome.stopped) {
            written.emplace_back(pictures[at]).report = outcome;
            return;
        }
        if (outcome.is_saved && ranks.leads())
            say(fmt::format("{} holds quality {:.4g}; --resume goes on from there", checkpoint.string(),
                            outcome.quality));
        // The first rank to end takes the others with it, so all wait for that message.
        ranks.gather(0);
        if (!interrupt_is_pending()) throw make_error("another rank was interrupted");
    };

    Renderer renderer(device.get(), ranks);
    // An interrupt waits for the checkpoint to be saved, or for a half-written file to be removed. A stream leaves no
    // file behind, and its reader may never come back.
    std::optional<DeferInterrupt> defer_interrupt;
    if (!checkpoint.empty() || file_to_replace(pictures.front().path)) defer_interrupt.emplace();
    const StopOnInterrupt stop;
    Progress progress(pictures.size() > 1 ? counted(pictures.size(), "flame") : "rendering");
    render_batch(renderer, batch, console_control(std::ref(progress), stop.token()));
    return written;
}

/// Renders the pictures and exits the program, unless it throws.
[[noreturn]] void render(const RenderArguments& arguments, const CLI::App& command, const Ranks& ranks,
                         const Stopwatch& stopwatch) {
    for (const std::string& output : {arguments.output, arguments.stats}) keep_messages_out_of(output);
    OpeningDevice device(arguments.device);
    const FlameFile file = open_flames(arguments);
    const std::vector<RenderRecord> pictures = name_pictures(file, arguments);
    if (ranks.leaders(pictures.size()) != pictures.size())
        throw make_error("the flames to render are not those of rank 0");
    if (ranks.leads()) claim_outputs(arguments, pictures);

    const std::vector<RenderRecord> written = write_pictures(file, pictures, arguments, command, device);
    if (ranks.leads() && !written.empty() && !arguments.stats.empty())
        write_stats(arguments.stats, device.get(), written, stopwatch.seconds());
    if (ranks.leads() && arguments.which == "all")
        say(fmt::format("wrote {} of {}", written.size(), counted(pictures.size(), "picture")));
    ranks.leave();
    exit_at_once(!ranks.leads() || written.size() == pictures.size() ? 0 : 1);
}

} // namespace

void add_render(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("render", "Render a flame to PNG, JPEG or EXR");
    const auto arguments = std::make_shared<RenderArguments>();
    add_render_options(command, *arguments);
    command.callback([arguments, &command] {
        const Stopwatch stopwatch;
        run_on_every_rank(command.count("--share") > 0, [&](const Ranks& ranks) {
            check_arguments(*arguments, command);
            render(*arguments, command, ranks, stopwatch);
        });
    });
}

} // namespace kiln::cli
