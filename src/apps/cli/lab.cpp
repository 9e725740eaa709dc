#include "apps/cli/commands.hpp"

#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "lab/lab.hpp"
#include "lab/report.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/process.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

struct LabOptions {
    std::vector<std::string> names; ///< The names of experiments, or "all".
    std::string json, report;
    DeviceArguments device;
    bool force = false;
};

void list_experiments() {
    for (const lab::Experiment& experiment : lab::experiments())
        print_result("{:<14}{}\n", experiment.name, experiment.question);
    say("Run some with kiln lab NAME, or all with kiln lab all.");
}

bool is_chosen(const LabOptions& options, std::string_view name) {
    return std::ranges::any_of(options.names,
                               [&](const std::string& given) { return given == name || given == "all"; });
}

/// The exit status is 1 if an experiment failed, but not if it was skipped because the device cannot run it.
void run_lab(const LabOptions& options) {
    if (options.names.empty()) {
        list_experiments();
        return;
    }
    OutputGuard guard(options.force);
    for (const std::string& path : {options.json, options.report}) guard.claim(path, FileKind::report);

    OpeningDevice device(options.device);
    lab::Lab lab(device.get());
    print_result("{}\n", lab::hardware_text(lab.hardware()));
    std::vector<lab::Result> results;
    for (const lab::Experiment& experiment : lab::experiments()) {
        if (!is_chosen(options, experiment.name)) continue;
        {
            Progress progress{std::string(experiment.name)};
            results.push_back(lab.run(experiment, {}, std::ref(progress)));
        }
        print_result("\n{}", lab::to_text(results.back()));
    }

    const DeferInterrupt until_written;
    if (!options.json.empty()) write_file(options.json, lab::to_json(lab.hardware(), results));
    if (!options.report.empty()) write_file(options.report, lab::to_html(lab.hardware(), results));
    int status = 0;
    for (const lab::Result& result : results) {
        if (result.status != lab::Status::failed) continue;
        report(make_error("{} failed: {}", result.name, result.finding));
        status = 1;
    }
    if (status != 0) throw CLI::RuntimeError(status);
}

} // namespace

void add_lab(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("lab", "Answer questions about atomics by measuring this GPU");
    const auto options = std::make_shared<LabOptions>();
    std::vector<std::pair<std::string_view, std::string>> names{{"all", "all"}};
    for (const lab::Experiment& experiment : lab::experiments()) names.emplace_back(experiment.name, experiment.name);
    add_list(command, "NAME", options->names, choice(names), "The experiments to run; with none, lists them")
        ->option_text("...");
    add_option(command, "--json", options->json, any_text("FILE"),
               "Saves the data, with the device, driver and settings")
        ->needs("NAME");
    add_option(command, "--report", options->report, any_text("FILE"), "Writes one HTML page with charts")
        ->needs("NAME");
    add_option(command, "--backend", options->device.backend, backend_syntax(),
               "What to measure; auto takes the GPU if there is one. Only races runs on the CPU");
    add_force(command, options->force);
    command.callback([options] { run_lab(*options); });
}

} // namespace kiln::cli
