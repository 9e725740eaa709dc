#include "apps/cli/options.hpp"

#include "apps/common/console.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/look.hpp"
#include "render/mpi/cluster.hpp"

#include <tbb/global_control.h>

namespace kiln::cli {
namespace {

OpenedDevice open_chosen(const DeviceOptions& options, const Cluster& cluster) {
    if (options.backend == Backend::cpu) return open_device(options.backend, options.threads);
    // Whoever names a GPU does not want the CPU in its place.
    if (options.gpu) return open_device(Backend::cuda, options.threads, *options.gpu);
    return open_device(options.backend, options.threads, cluster.gpu_among(cuda::gpu_count()));
}

} // namespace

Syntax<Size> size_syntax() {
    return {"WxH", "a size such as 1920x1080",
            [](const std::string& text) { return read_size<Size>(text, 1, 1, std::numeric_limits<int>::max()); }};
}

Syntax<Mode> mode_syntax() {
    return named<Mode>({Mode::automatic, Mode::atomic, Mode::racy, Mode::packed, Mode::tiled});
}

Syntax<std::optional<Backend>> backend_syntax() { return named<std::optional<Backend>>({Backend::cuda, Backend::cpu}); }

CLI::Option* add_picture(CLI::App& command, std::string& file, FlameOptions& flame) {
    CLI::Option* option =
        add_option(command, "FILE", file, any_text(""), "A flame file, or a PNG that carries its flame")->required();
    add_option(command, "--size", flame.size, size_syntax(), "In pixels; keeps the horizontal field of view");
    add_option(command, "--quality", flame.quality, positive<double>("Q"), "Samples a pixel");
    return option;
}

void add_sampling(CLI::App& command, FlameOptions& flame, DeviceOptions& device) {
    add_option(command, "--supersample", flame.supersample, positive<int>("N"), "Histogram cells to a pixel, each way");
    add_option(command, "--look", flame.look,
               named<std::optional<Look>>({Look::flam3, Look::apophysis, Look::fractorium}),
               "Whose picture to draw; auto follows the program that wrote the file");
    add_option(command, "--backend", device.backend, backend_syntax(),
               "Where to render; auto takes the GPU if there is one");
    add_option(command, "--device", device.gpu, number("N", 0, 4095),
               "Which GPU, from 0; under MPI each rank has its own");
    add_option(command, "--threads", device.threads, number("N", 0, 4096),
               "CPU threads; 0, the default, uses every core");
    add_option(command, "--precision", flame.sampling.precision,
               named<Precision>({Precision::automatic, Precision::float32, Precision::float64}),
               "Of the walkers' arithmetic; auto takes double where single would spoil the picture");
    add_option(command, "--seed", flame.sampling.seed, number<u64>("S", 0, ~0ULL), "Picks the samples; 0 by default");
    add_option(command, "--randomness", flame.randomness,
               choice<Randomness>({{"box-muller", Randomness::box_muller}, {"flam3", Randomness::flam3}}),
               "The source of walkers' starts and Gaussian blurs, in place of the flame's");
    add_option(command, "--jitter", flame.sampling.jitter, number("PIXELS", 0.0, 1e6),
               "Moves each sample by a Box-Muller offset with this standard deviation");
    add_option(command, "--box-muller-rounds", flame.sampling.box_muller_rounds, number<u32>("N", 0, 100'000),
               "Adds this many draws to each iteration, as arithmetic load");
    add_option(
        command, "--kernel", device.kernel,
        choice<Specialise>(
            {{"auto", Specialise::when_it_pays}, {"general", Specialise::never}, {"specialised", Specialise::always}}),
        "Whether a GPU compiles a kernel for the flame; auto does if it pays");
    command.add_flag("--ignore-unknown", flame.ignore_unknown, "Leaves out what Kiln does not support");
}

void add_measuring(CLI::App& command, int& runs, std::string& json) {
    add_option(command, "--runs", runs, number("N", 1, 10'000), "Timed runs after the warm-up; 5 by default");
    add_option(command, "--json", json, any_text("FILE"), "Also writes the figures to this file");
}

OpeningDevice::OpeningDevice(const DeviceOptions& options)
    : opening_(std::async(std::launch::async, open_chosen, options, Cluster::current())) {
    if (options.threads == 0) return;
    // For the PNG encoder, which takes every thread that TBB allows it.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, options.threads);
}

Device& OpeningDevice::get() {
    if (!device_) {
        OpenedDevice opened = opening_.get();
        if (!opened.notice.empty()) say(opened.notice);
        device_ = std::move(opened.device);
        device_->on_warning([](const Warning& warning) { say("warning: " + warning.text()); });
    }
    return *device_;
}

} // namespace kiln::cli
