#include "apps/cli/commands.hpp"

#include "apps/cli/outputs.hpp"
#include "apps/common/console.hpp"
#include "image/format.hpp"
#include "render/checkpoint/merge.hpp"
#include "util/platform/process.hpp"

namespace kiln::cli {
namespace {

struct MergeArguments {
    std::vector<std::string> inputs;
    std::string output;
    bool force = false;
};

void merge(const MergeArguments& options) {
    if (names_picture(options.output))
        throw make_error<UsageError>(
            "--output names a picture, but the sum is a checkpoint; kiln render CHECKPOINT draws one");
    const std::vector<std::filesystem::path> inputs(options.inputs.begin(), options.inputs.end());
    // The merge itself refuses a checkpoint whose samples the sum lacks.
    OutputGuard guard(options.force);
    for (const std::filesystem::path& input : inputs) guard.add_input(input);
    claim_output(guard, options.output, FileKind::checkpoint);
    const DeferInterrupt defer_interrupt;
    const Manifest sum = merge_checkpoints(inputs, options.output,
                                           {.force = options.force,
                                            .warn = [](const Warning& warning) { warn(warning); },
                                            .stopped = interrupt_is_pending});
    say(fmt::format("merged {}; {} holds quality {:.4g}", counted(inputs.size(), "checkpoint"), options.output,
                    quality_held(sum)));
}

} // namespace

void add_merge(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("merge", "Add up checkpoints of one flame");
    const auto options = std::make_shared<MergeArguments>();
    add_repeated(command, "CHECKPOINT", options->inputs, any_text(""), "Made with different seeds or shares")
        ->required();
    add_option(command, "-o,--output", options->output, any_text("OUT"), "The checkpoint to write")->required();
    add_force(command, options->force);
    command.callback([options] { merge(*options); });
}

} // namespace kiln::cli
