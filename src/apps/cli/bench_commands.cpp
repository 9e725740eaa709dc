#include "apps/cli/bench_commands.hpp"

#include "apps/common/console.hpp"
#include "flame/io/write.hpp"
#include "flame/look.hpp"
#include "render/measure.hpp"
#include "util/platform/cores.hpp"
#include "util/platform/files.hpp"
#include "util/platform/process.hpp"
#include "util/platform/real_flam3.hpp"
#include "util/platform/subprocess.hpp"
#include "util/platform/temporary_file.hpp"
#include "util/text.hpp"

namespace kiln::cli {
namespace {

/// Runs a command and returns its time, or nothing if there is no such program. Throws Error if the program fails.
std::optional<double> seconds_of(const Command& command) {
    const Stopwatch stopwatch;
    const ProcessResult result = run_command(command);
    if (result.status != 0)
        throw make_error("{} ended with status {}: {}", command.arguments.front(), result.status,
                         trimmed(result.output));
    return result.found ? std::optional(stopwatch.seconds()) : std::nullopt;
}

} // namespace

CommandSeconds time_commands(const RenderJob& job, Backend backend, int threads, int runs) {
    const DeferInterrupt until_removed;
    const TemporaryFolder folder;
    const std::string flame = folder.file("bench.flame"), picture = folder.file("bench.png");
    const std::string cores = std::to_string(threads > 0 ? threads : usable_cores());
    write_file(flame, to_xml(job.flame));

    const Command kiln{{own_program(), "render", flame, "-o", picture, "--ignore-unknown", "--threads", cores, "--look",
                        std::string(name_of(job.options.look)), "--backend", std::string(name_of(backend))}};
    std::vector<double> seconds(runs + 1);
    for (double& run : seconds) run = seconds_of(kiln).value();
    CommandSeconds result{spread_of({seconds.begin() + 1, seconds.end()}).median};
    try {
        if (const auto flam3 = find_real_flam3("flam3-render"))
            result.flam3 = seconds_of({{*flam3}, {"in=" + flame, "out=" + picture, "nthreads=" + cores, "verbose=0"}});
    } catch (const Error& error) {
        say(job.flame.info.location.prefix(error.what()));
    }
    return result;
}

} // namespace kiln::cli
