#include "render/resume_state.hpp"

#include "sampling/sample_limit.hpp"

#include <algorithm>

namespace kiln {
namespace {

using SharedCheckpoint = std::shared_ptr<const Checkpoint>;

/// Why a render cannot go on from what was saved; empty if it can.
std::string obstacle(const Manifest& saved, const Manifest& wanted) {
    if (std::string reason = mismatch(saved, wanted); !reason.empty()) return reason;
    if (saved.options.shard != wanted.options.shard) return "the shares differ";
    if (saved.options.shard.count > 1 && saved.flame.sampling.quality != wanted.flame.sampling.quality)
        return "a share cannot change its quality, as it would overlap the others; merge the shares first";
    return {};
}

/// Returns null if the file is missing or empty.
SharedCheckpoint open_if_present(const std::filesystem::path& path) {
    std::error_code failure;
    if (path.empty() || !exists(path, failure) || file_size(path, failure) == 0) return nullptr;
    return std::make_shared<const Checkpoint>(path);
}

/// The checkpoint to go on from: the `resumed` one, unless the one `found` at the path to save to is a later state.
SharedCheckpoint choose_saved(const Manifest& wanted, const SharedCheckpoint& resumed, const SharedCheckpoint& found) {
    if (resumed)
        if (const std::string reason = obstacle(resumed->manifest(), wanted); !reason.empty())
            throw InputError({resumed->name()}, "the checkpoint is of another render: {}", reason);
    if (!found) return resumed;

    const Manifest& there = found->manifest();
    std::string reason = obstacle(there, wanted);
    if (reason.empty() && !resumed) {
        if (there.options.seed == wanted.options.seed) return found;
        reason = "the seeds differ";
    } else if (reason.empty()) {
        if (includes(there, resumed->manifest())) return found;
        if (includes(resumed->manifest(), there)) return resumed;
        reason = "it holds other samples than " + resumed->name();
    }
    throw InputError({found->name()}, "this checkpoint is of another render: {}; delete it, or save to another name",
                     reason);
}

void check_ranks_agree(const ResumeState& state, const Ranks& ranks) {
    if (ranks.size() == 1) return;
    const RenderOptions& options = state.job.options;
    const std::string text =
        fmt::format("{} {} {} {} {} {}", contents_text(state.manifest, {}), state.goal, state.must_save, state.seconds,
                    options.checkpoint.empty(), has_float_bins(options.mode));
    const std::vector<u32> sums = ranks.gather(checksum_of(text));
    if (const auto other = std::ranges::find_if(sums, [&](u32 sum) { return sum != sums[0]; }); other != sums.end())
        throw make_error("ranks 0 and {} have different renders: all need the same options, flame and checkpoint; "
                         "KILN_MPI=off makes each process work alone",
                         other - sums.begin());
}

/// Adds the ranks' devices to the manifest's makers, and warns if the bits will depend on who made which sample.
void add_makers(Manifest& manifest, const RenderOptions& options, const Device& device, const Ranks& ranks,
                const RenderControl& control) {
    const bool float_bins = has_float_bins(options.mode);
    std::array<char, 256> own{};
    maker_of(device.kind(), float_bins).copy(own.data(), own.size() - 1);
    for (const auto& maker : ranks.gather(own)) manifest.makers.emplace(maker.data());
    if (const auto warning = mixed_makers(manifest))
        control.warn(*warning);
    else if (float_bins && (!options.checkpoint.empty() || ranks.size() > 1))
        control.warn({.message = fmt::format("the mode {} has float bins, so the bits may differ from run to run",
                                             name_of(options.mode))});
}

} // namespace

ResumeState::ResumeState(const RenderJob& asked, const Device& device, const Ranks& ranks, const RenderControl& control)
    : job(asked), asked_samples(asked.plan->pass_samples) {
    const RenderOptions& options = asked.options;
    const auto resumed = options.resume.empty() ? nullptr : std::make_shared<const Checkpoint>(options.resume);
    manifest = {job.flame, options, job.plan->format, {}, std::vector<Coverage>(job.passes())};
    if (resumed) manifest.options.shard = resumed->manifest().options.shard;
    if (!options.checkpoint.empty()) check_limits(manifest, options.checkpoint);
    const auto found = open_if_present(options.checkpoint);

    // A precision that was left to Kiln is the checkpoint's if there is one, and otherwise the leading rank's.
    if (const auto& earlier = resumed ? resumed : found; job.chose_precision) {
        const Precision agreed = ranks.leaders(earlier ? earlier->manifest().options.precision : options.precision);
        if (earlier && agreed != options.precision)
            control.notify(fmt::format("keeping the {} precision of {}", name_of(agreed), earlier->name()));
        manifest.options.precision = job.options.precision = agreed;
    }
    saved = choose_saved(manifest, resumed, found);
    if (saved) {
        manifest.passes = saved->manifest().passes;
        manifest.makers = saved->manifest().makers;
    }
    must_save = !options.checkpoint.empty() && (!saved || saved == resumed);

    const bool has_quality = options.quality > 0;
    if (options.seconds > 0)
        seconds = options.seconds;
    else if (!has_quality && resumed && options.adds_samples && saved->manifest().seconds_left > 0)
        seconds = saved->manifest().seconds_left;
    by_time_alone = !has_quality && seconds < HUGE_VAL && manifest.options.shard.count == 1;
    if (by_time_alone)
        job.flame.sampling.quality =
            0.999 * double(max_samples(manifest.format)) / samples_per_quality(job.flame, options.look, job.grid());
    if (by_time_alone || job.options.precision != options.precision) job.replan();

    const SampleRange range = range_of(manifest.options.shard, job.plan->pass_samples);
    first_sample = range.first;
    goal = options.adds_samples ? range.end - range.first : 0;
    check_ranks_agree(*this, ranks);
    if (missing() > 0) add_makers(manifest, options, device, ranks, control);
}

u64 ResumeState::missing() const {
    u64 sum = 0;
    for (const Coverage& pass : manifest.passes) sum += goal - std::min(goal, pass.count());
    return sum;
}

double ResumeState::quality() const {
    const bool as_asked =
        std::ranges::all_of(manifest.passes, [&](const Coverage& pass) { return pass.count() == asked_samples; });
    return as_asked ? manifest.flame.sampling.quality : quality_held(manifest);
}

} // namespace kiln
