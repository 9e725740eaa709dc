#pragma once
// The atomics lab: experiments that answer questions about atomics by measuring the device at hand.

#include "lab/result.hpp"

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

namespace kiln {
class Device;
}

namespace kiln::lab {

class KernelRunner;
class Context;

struct Experiment {
    std::string_view name, question;
    bool needs_gpu;
    void (*run)(Context&);
};

/// All the experiments, in the order in which they should run.
std::span<const Experiment> experiments();

/// Runs experiments on a device, for one thread at a time. Other work on the device meanwhile disturbs the figures.
class Lab {
public:
    explicit Lab(Device& device);
    ~Lab();

    const Hardware& hardware() const;

    /// Runs an experiment. A failure or a stop is reported in the result, not thrown. `progress` gets the fraction
    /// done.
    Result run(const Experiment& experiment, std::stop_token stop = {}, std::function<void(double)> progress = {});

private:
    Device& device_;
    std::unique_ptr<KernelRunner> runner_;
};

} // namespace kiln::lab
