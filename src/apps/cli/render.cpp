#include "apps/cli/commands.hpp"
#include "apps/cli/ranks.hpp"
#include "apps/cli/render_outputs.hpp"
#include "apps/common/console.hpp"
#include "render/batch.hpp"
#include "render/picture_file.hpp"
#include "util/platform/output_file.hpp"
#include "util/platform/process.hpp"
#include "util/text.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Returns the pictures that were written, having reported why the others were not.
std::vector<RenderRecord> write_pictures(std::span<const PictureList::Entry> pictures, const RenderArguments& arguments,
                                         const CLI::App& command, OpeningDevice& device) {
    const Ranks& ranks = Ranks::current();
    const fs::path& checkpoint = arguments.options.checkpoint;
    std::vector<RenderRecord> written;
    if (pictures.empty()) return written;
    Batch batch{.count = pictures.size(), .threads = arguments.device.threads};
    batch.failed = [](std::size_t, const std::exception& error) { report(error); };
    batch.job = [&](std::size_t at) {
        RenderJob job = job_for(pictures[at].file, pictures[at].record.index, arguments, command);
        const bool transparent = job.options.transparent;
        if (const fs::path& path = pictures[at].record.path; !path.empty()) {
            fit_to_file(job.options, path, job.flame, arguments.bits, arguments.metadata());
            if (job.options.transparent != transparent) job.warnings.push_back(no_alpha_warning(path));
        }
        return job;
    };
    // A lone job is made, or refused, while the device is still opening.
    if (pictures.size() == 1 && ranks.size() == 1 && !arguments.takes_many)
        batch.job = [job = batch.job(0)](std::size_t) { return job; };
    batch.open = [&](std::size_t at, const RenderJob& job) {
        if (ranks.leads()) warn(job.warnings);
        const fs::path& path = pictures[at].record.path;
        return path.empty() ? StripSink() : picture_file(path, job.flame, job.options, arguments.metadata());
    };
    batch.done = [&](std::size_t at, const RenderReport& outcome) {
        if (!outcome.stopped) {
            written.emplace_back(pictures[at].record).report = outcome;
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
    if (!checkpoint.empty() || file_to_replace(pictures.front().record.path)) defer_interrupt.emplace();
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
    const PictureList list = list_pictures(arguments);
    const std::vector<RenderRecord> written = write_pictures(list.pictures, arguments, command, device);
    const std::size_t wanted = list.pictures.size() + list.refused_pictures;
    if (ranks.leads() && !written.empty() && !arguments.stats.empty())
        write_stats(arguments.stats, device.get(), written, stopwatch.seconds());
    if (ranks.leads() && (arguments.which == "all" || arguments.takes_many))
        say(fmt::format("wrote {} of {}{}", written.size(), counted(wanted, "picture"),
                        list.bad_files > 0 ? "; " + counted(list.bad_files, "input") + " could not be used" : ""));
    ranks.leave();
    exit_at_once(!ranks.leads() || (written.size() == wanted && list.bad_files == 0) ? 0 : 1);
}

} // namespace

void add_render(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("render", "Render flames to PNG, JPEG or EXR");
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
