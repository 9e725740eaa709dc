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

class Bench;
class Trial;

struct Experiment {
    std::string_view name, question;
    bool needs_gpu;
    void (*run)(Trial&);
};

/// In the order that they are best run.
std::span<const Experiment> experiments();

/// Used by one thread at a time. Anything else that runs on the device meanwhile disturbs the figures.
class Lab {
public:
    explicit Lab(Device& device);
    ~Lab();

    const Card& card() const;

    /// A failure or a stop is reported in the result, not thrown. `progress` is given the share that is done.
    Result run(const Experiment& experiment, std::stop_token stop = {}, std::function<void(double)> progress = {});

private:
    Device& device_;
    std::unique_ptr<Bench> bench_;
};

} // namespace kiln::lab
