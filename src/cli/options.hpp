#pragma once
// The options that several subcommands share, and what they do to a flame.

#include "render/devices.hpp"
#include "render/studio.hpp"

#include <filesystem>
#include <future>
#include <span>

namespace kiln::cli {

struct Size {
    int width = 0, height = 0;
};

/// What is unset comes from the flame.
struct FlameOptions {
    std::optional<Size> size;
    std::optional<double> quality;
    std::optional<int> supersample;
    std::optional<Look> look;
    std::optional<Randomness> randomness;
    Sampling sampling;
    bool ignore_unknown = false;
};

struct DeviceOptions {
    std::optional<Backend> backend; ///< Unset for the best there is.
    int threads = 0;
    Specialise kernel = Specialise::always;
};

/// A flame as it will be rendered.
struct Job {
    Flame flame;
    RenderSettings settings;
    std::vector<std::string> warnings;
};

/// Throws InputError if the flame cannot be rendered, or not faithfully and the options do not allow that.
Job make_job(Flame flame, const FlameOptions& options);

/// Adds the advice on a preview's size or quality, unless the options have replaced them.
void add_advice(Job& job, const FlameOptions& options);

/// A device that opens in the background, since CUDA takes longer to start than anything else.
class OpeningDevice {
public:
    explicit OpeningDevice(const DeviceOptions& options);

    /// The first call waits, and tells the user if the CPU has to stand in for a GPU.
    Device& get();

private:
    std::future<OpenedDevice> opening_;
    std::unique_ptr<Device> device_;
};

/// Throws unless a report can be written there without replacing one of the other files. Empty means no report.
void check_report_path(const std::filesystem::path& report, std::span<const std::filesystem::path> others);

/// Makes the folder, and those above it, if it is not there.
void make_folder(const std::filesystem::path& folder);

} // namespace kiln::cli
