#include "cli/lab.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "cli/console.hpp"
#include "cli/process.hpp"
#include "lab/lab.hpp"
#include "lab/report.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

void list_experiments() {
    for (const lab::Experiment& experiment : lab::experiments())
        fmt::print("{:<14}{}\n", experiment.name, experiment.question);
    say("Run some with kiln lab NAME, or all with kiln lab all.");
}

bool is_chosen(const LabOptions& options, std::string_view name) {
    return std::ranges::any_of(options.names,
                               [&](const std::string& given) { return given == name || given == "all"; });
}

} // namespace

int run_lab(const LabOptions& options) {
    if (options.names.empty()) {
        list_experiments();
        return 0;
    }
    const std::filesystem::path json_path = options.json;
    check_report_path(json_path, {});
    check_report_path(options.report, {&json_path, 1});

    const OpenedDevice opened = open_device(options.device.backend);
    lab::Lab lab(*opened.device);
    fmt::print("{}\n", lab::card_text(lab.card()));
    std::vector<lab::Result> results;
    for (const lab::Experiment& experiment : lab::experiments()) {
        if (!is_chosen(options, experiment.name)) continue;
        {
            Progress progress{std::string(experiment.name)};
            results.push_back(lab.run(experiment, {}, std::ref(progress)));
        }
        fmt::print("\n{}", lab::to_text(results.back()));
        std::fflush(stdout);
    }

    const KeepRunning until_written;
    if (!options.json.empty()) write_file(options.json, lab::to_json(lab.card(), results));
    if (!options.report.empty()) write_file(options.report, lab::to_html(lab.card(), results));
    int status = 0;
    for (const lab::Result& result : results) {
        if (result.status != lab::Status::failed) continue;
        report(Error("{} failed: {}", result.name, result.finding));
        status = 1;
    }
    return status;
}

} // namespace kiln::cli
