#include "cli/options.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "flame/adjust.hpp"
#include "flame/advice.hpp"
#include "picture/looks.hpp"

#include <tbb/global_control.h>

#include <algorithm>

namespace kiln::cli {
namespace {

std::string unsupported_names(const Flame& flame) {
    constexpr std::size_t most_named = 50;
    const std::size_t named = std::min(flame.unsupported.size(), most_named);
    std::string names;
    for (const Unsupported& item : std::span(flame.unsupported).first(named))
        names += (names.empty() ? "" : ", ") + excerpt(item.name);
    if (named < flame.unsupported.size()) names += fmt::format(" and {} more", flame.unsupported.size() - named);
    return names;
}

} // namespace

Job make_job(Flame flame, const FlameOptions& options) {
    Job job;
    if (!flame.unsupported.empty()) {
        const Location& where = flame.unsupported.front().location;
        const std::string names = unsupported_names(flame);
        if (!options.ignore_unknown)
            throw InputError(where, "Kiln does not support {}; --ignore-unknown renders the rest of the flame", names);
        job.warnings.push_back(where.prefix(fmt::format("ignoring {}, so the picture may differ", names)));
    }
    if (options.size) resize(flame, options.size->width, options.size->height);
    flame.quality = options.quality.value_or(flame.quality);
    flame.supersample = options.supersample.value_or(flame.supersample);
    flame.randomness = options.randomness.value_or(flame.randomness);
    job.settings = {.look = options.look.value_or(look_of(flame)), .sampling = options.sampling};
    apply_look_defaults(flame, job.settings.look);

    const auto plan = make_plan(flame, job.settings);
    job.warnings.insert(job.warnings.end(), plan->xforms.warnings.begin(), plan->xforms.warnings.end());
    job.flame = std::move(flame);
    return job;
}

void add_advice(Job& job, const FlameOptions& options) {
    for (std::string& message : advice(job.flame, {options.size.has_value(), options.quality.has_value()}))
        job.warnings.push_back(std::move(message));
}

OpeningDevice::OpeningDevice(const DeviceOptions& options)
    : opening_(std::async(std::launch::async, open_device, options.backend, options.threads)) {
    if (options.threads == 0) return;
    // For the PNG encoder, which takes every thread that TBB allows it.
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, options.threads);
}

Device& OpeningDevice::get() {
    if (!device_) {
        OpenedDevice opened = opening_.get();
        if (!opened.notice.empty()) say(opened.notice);
        device_ = std::move(opened.device);
    }
    return *device_;
}

void check_report_path(const std::filesystem::path& report, std::span<const std::filesystem::path> others) {
    if (report.empty()) return;
    check_writable(report);
    const auto resolved = [](const std::filesystem::path& path) {
        std::error_code failure;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path, failure), failure);
    };
    const std::filesystem::path place = resolved(report);
    for (const std::filesystem::path& other : others)
        if (!place.empty() && resolved(other) == place)
            throw Error("cannot write {}: the report would replace {}", report.string(), other.string());
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) throw Error("cannot make the folder {}: {}", folder.string(), failure.message());
}

} // namespace kiln::cli
