#include "apps/cli/options.hpp"

#include "apps/common/console.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/advice.hpp"
#include "render/mpi/ranks.hpp"
#include "util/text.hpp"

#include <tbb/global_control.h>

namespace kiln::cli {
namespace {

OpenedDevice open_chosen(const DeviceArguments& arguments, const Ranks& ranks) {
    const auto [backend, threads, gpu, shared_memory] = arguments;
    if (backend == Backend::cpu) return open_device({backend, threads});
    // A user who names a GPU does not want a silent fallback to the CPU.
    if (gpu) return open_device({Backend::cuda, threads, *gpu, shared_memory});
    return open_device({backend, threads, ranks.gpu_among(cuda::gpu_count()), shared_memory});
}

} // namespace

Syntax<std::size_t> bytes_syntax() {
    return {"SIZE", "a size such as 500M or 8G", [](const std::string& text) -> std::optional<std::size_t> {
                const std::string lower = lower_case(text);
                const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
                const auto count = read_number(std::string_view(lower).substr(0, digits), 0.0, 1e18);
                const std::string_view unit = trimmed(std::string_view(lower).substr(digits));
                double bytes = count.value_or(0);
                for (const std::string prefix : {"", "k", "m", "g", "t"}) {
                    if (unit == prefix || unit == prefix + 'b' || unit == prefix + "ib")
                        return bytes >= 1 && bytes < 1e19 ? std::optional(std::size_t(bytes)) : std::nullopt;
                    bytes *= 1024;
                }
                return std::nullopt;
            }};
}

Syntax<Size> size_syntax() {
    return {"WxH", "a size such as 1920x1080",
            [](const std::string& text) { return read_size<Size>(text, 1, 1, std::numeric_limits<int>::max()); }};
}

Syntax<Shard> shard_syntax(u32 max_count) {
    return {"I/N", fmt::format("such as 0/8: I counts from 0 and is below N, which is at most {}", max_count),
            [max_count](std::string_view text) -> std::optional<Shard> {
                const std::size_t slash = text.find('/');
                if (slash == std::string_view::npos) return std::nullopt;
                const auto count = read_number(text.substr(slash + 1), 1U, max_count);
                const auto index = count ? read_number(text.substr(0, slash), 0U, *count - 1) : std::nullopt;
                return index ? std::optional(Shard{*index, *count}) : std::nullopt;
            }};
}

CLI::Option* add_picture(CLI::App& command, std::string& file, RenderOptions& options) {
    CLI::Option* option =
        add_option(command, "FILE", file, any_text(""), "A flame file, or a PNG that carries its flame")->required();
    add_size_and_quality(command, options);
    return option;
}

void add_size_and_quality(CLI::App& command, RenderOptions& options) {
    const CLI::callback_t store_size = [&options](const auto& texts) {
        const Size size = size_syntax().parse("--size", texts.front());
        options.width = size.width;
        options.height = size.height;
        return true;
    };
    command.add_option("--size", store_size, "In pixels; keeps the horizontal field of view")->type_name("WxH");
    add_option(command, "--quality", options.quality, positive<double>("Q"), "Samples a pixel");
}

void add_sampling(CLI::App& command, RenderOptions& options, DeviceArguments& device) {
    add_option(command, "--supersample", options.supersample, positive<int>("N"),
               "Histogram cells to a pixel, each way");
    add_option(command, "--look", options.look, look_syntax(),
               "Whose picture to draw; auto follows the program that wrote the file");
    add_option(command, "--backend", device.backend, backend_syntax(),
               "Where to render; auto takes the GPU if there is one");
    add_option(command, "--device", device.gpu, number("N", 0, 4095),
               "Which GPU, from 0; under MPI each rank has its own");
    add_option(command, "--threads", device.threads, number("N", 0, 4096),
               "CPU threads; 0, the default, uses every core");
    add_option(command, "--precision", options.precision,
               named<Precision>({Precision::automatic, Precision::float32, Precision::float64}),
               "Of the walkers' arithmetic; auto takes double where single would spoil the picture");
    add_option(command, "--seed", options.seed, number<u64>("S", 0, ~0ULL), "Picks the samples; 0 by default");
    add_option(command, "--randomness", options.randomness, randomness_syntax(),
               "The source of walkers' starts and Gaussian blurs, in place of the flame's");
    add_option(command, "--jitter", options.jitter, number("PIXELS", 0.0, 1e6),
               "Moves each sample by a Box-Muller offset with this standard deviation");
    add_option(command, "--box-muller-rounds", options.box_muller_rounds, number<u32>("N", 0, 100'000),
               "Adds this many draws to each iteration, as arithmetic load");
    add_option(
        command, "--kernel", options.specialise,
        choice<Specialise>(
            {{"auto", Specialise::when_it_pays}, {"general", Specialise::never}, {"specialised", Specialise::always}}),
        "Whether a GPU compiles a kernel for the flame; auto does if it pays");
    command.add_flag("--ignore-unknown", options.ignore_unknown, "Leaves out what Kiln does not support");
}

void add_rendering(CLI::App& command, PictureArguments& arguments) {
    RenderOptions& options = arguments.options;
    command.add_flag("--transparent", options.transparent, "Writes alpha in place of the background");
    add_option(command, "--depth", arguments.bits, choice<int>({{"8", 8}, {"16", 16}}),
               "Bits a channel of a PNG; 8 by default");
    add_option(command, "--mode", options.mode, mode_syntax(), "How samples are summed; only racy loses any");
    add_option(command, "--memory", options.memory, bytes_syntax(), "Caps the memory used, by rendering in strips");
    add_option(command, "--stats", arguments.stats, any_text("FILE"), "Writes counts and times to this JSON file");
    add_no_metadata(command, arguments.no_metadata);
    add_force(command, arguments.force);
    add_sampling(command, options, arguments.device);
}

void add_measuring(CLI::App& command, int& runs, std::string& json) {
    add_option(command, "--runs", runs, number("N", 1, 10'000), "Timed runs after the warm-up; 5 by default");
    add_option(command, "--json", json, any_text("FILE"), "Also writes the figures to this file");
}

std::vector<Warning> advice_on(const Flame& flame, const RenderOptions& options) {
    return advice(flame, {.size = options.width > 0,
                          .quality = options.quality > 0 || options.seconds > 0 || !options.resume.empty()});
}

RenderControl console_control(ProgressCallback progress, std::stop_token stop) {
    return {std::move(progress), std::move(stop), [](const Warning& warning) { warn(warning); }, say};
}

OpeningDevice::OpeningDevice(const DeviceArguments& arguments)
    : opening_(std::async(std::launch::async, open_chosen, arguments, Ranks::current())) {
    if (arguments.threads == 0) return;
    // The PNG encoder takes every thread that TBB allows it.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, arguments.threads);
}

Device& OpeningDevice::get() {
    if (!device_) {
        OpenedDevice opened = opening_.get();
        if (!opened.notice.empty()) say(opened.notice);
        device_ = std::move(opened.device);
        device_->on_warning([](const Warning& warning) { warn(warning); });
    }
    return *device_;
}

} // namespace kiln::cli
