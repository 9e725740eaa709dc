#pragma once

#include "cli/options.hpp"

namespace kiln::cli {

struct LabOptions {
    std::vector<std::string> names; ///< Of experiments, or "all".
    std::string json, report;
    DeviceOptions device;
};

/// Returns the exit status: 1 if an experiment failed. One that the device cannot run is no failure.
int run_lab(const LabOptions& options);

} // namespace kiln::cli
