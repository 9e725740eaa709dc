#pragma once
// The options that several subcommands share.

#include "apps/cli/outputs.hpp"
#include "apps/common/command_line.hpp"
#include "apps/common/render_syntax.hpp"
#include "flame/io/read.hpp"
#include "render/devices.hpp"
#include "render/interface/report.hpp"
#include "render/job.hpp"

#include <future>

namespace kiln::cli {

struct DeviceArguments {
    Backend backend = Backend::automatic;
    int threads = 0;
    std::optional<int> gpu;        ///< Unset for the first GPU or, under MPI, the rank's own.
    std::size_t shared_memory = 0; ///< See DeviceOptions.
};

/// The arguments that `kiln render` and `kiln animate` share.
struct PictureArguments {
    std::string file, output, stats;
    std::optional<std::string> which; ///< The value of --flame.
    RenderOptions options;
    DeviceArguments device;
    std::optional<int> bits; ///< The value of --depth.
    bool force = false, no_metadata = false;

    Metadata metadata() const { return no_metadata ? Metadata::none : Metadata::flame; }
};

Syntax<std::size_t> bytes_syntax();
Syntax<Size> size_syntax();
Syntax<Shard> shard_syntax(u32 max_count);

/// Adds FILE, --size and --quality. Returns the option FILE.
CLI::Option* add_picture(CLI::App& command, std::string& file, RenderOptions& options);

void add_size_and_quality(CLI::App& command, RenderOptions& options);

/// Adds the options for the look, the device, and what picks the samples.
void add_sampling(CLI::App& command, RenderOptions& options, DeviceArguments& device);

/// Adds the options of add_sampling(), and those for the pixels, the mode, the memory and the files.
void add_rendering(CLI::App& command, PictureArguments& arguments);

/// Adds --runs and --json.
void add_measuring(CLI::App& command, int& runs, std::string& json);

/// With --look flam3, a file's colours are read as flam3 would read them.
inline ReadAs reading_for(const RenderOptions& typed) {
    return typed.look == Look::flam3 ? ReadAs::drawn : ReadAs::written;
}

/// Advises on a flame that was saved at a preview's size or quality, unless the options replace those.
std::vector<Warning> advice_on(const Flame& flame, const RenderOptions& options);

/// A control that shows the render's warnings and notices on stderr.
RenderControl console_control(ProgressCallback progress, std::stop_token stop);

/// A device that opens in the background, since CUDA takes longer to start than anything else.
class OpeningDevice {
public:
    explicit OpeningDevice(const DeviceArguments& arguments);

    /// Returns the device. The first call waits for it, and tells the user if the CPU is used for want of a GPU.
    Device& get();

private:
    std::future<OpenedDevice> opening_;
    std::unique_ptr<Device> device_;
};

} // namespace kiln::cli
