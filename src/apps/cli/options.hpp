#pragma once
// The options that several subcommands share.

#include "apps/cli/outputs.hpp"
#include "apps/common/command_line.hpp"
#include "flame/io/read.hpp"
#include "render/devices.hpp"
#include "render/job.hpp"

#include <filesystem>
#include <future>

namespace kiln::cli {

struct DeviceOptions {
    std::optional<Backend> backend; ///< Unset for the best there is.
    int threads = 0;
    Specialise kernel = Specialise::always;
    std::optional<int> gpu; ///< Unset for the first or, in a cluster, the rank's own.
};

Syntax<Size> size_syntax();
Syntax<Mode> mode_syntax();
Syntax<std::optional<Backend>> backend_syntax();

/// FILE, which is returned, --size and --quality.
CLI::Option* add_picture(CLI::App& command, std::string& file, FlameOptions& flame);

/// The look, the device, and what picks the samples.
void add_sampling(CLI::App& command, FlameOptions& flame, DeviceOptions& device);

/// For the options as they were typed. Whoever asks for flam3's look gets the colours that flam3 would read.
inline ReadAs reading_for(const FlameOptions& typed) {
    return typed.look == Look::flam3 ? ReadAs::drawn : ReadAs::written;
}

/// --runs and --json.
void add_measuring(CLI::App& command, int& runs, std::string& json);

/// A device that opens in the background, since CUDA takes longer to start than anything else.
class OpeningDevice {
public:
    explicit OpeningDevice(const DeviceOptions& options);

    /// The first call waits, and tells the user if the CPU has to stand in for a GPU. The device's later
    /// warnings are shown too.
    Device& get();

private:
    std::future<OpenedDevice> opening_;
    std::unique_ptr<Device> device_;
};

} // namespace kiln::cli
