#include "render/order.hpp"

#include "sampling/sample_limit.hpp"

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Why a render cannot go on from what was saved; empty if it can.
std::string obstacle(const Manifest& saved, const Manifest& wanted) {
    if (std::string reason = mismatch(saved, wanted); !reason.empty()) return reason;
    if (saved.share != wanted.share) return "the shares differ";
    if (saved.share.count > 1 && saved.flame.sampling.quality != wanted.flame.sampling.quality)
        return "a share cannot change its quality, as it would overlap the others; merge the shares first";
    return {};
}

/// What is at the place to save to; null if nothing is.
std::shared_ptr<const Checkpoint> open_place(const fs::path& place) {
    std::error_code failure;
    if (place.empty() || !fs::exists(place, failure) || fs::file_size(place, failure) == 0) return nullptr;
    return std::make_shared<const Checkpoint>(place);
}

/// A precision that the user has left to Kiln is the checkpoint's if there is one, and otherwise the leading rank's.
Precision agree_on_precision(Precision own, const Checkpoint* saved, const PressOptions& options,
                             const Cluster& cluster) {
    const Precision agreed = cluster.gather(saved ? saved->manifest().sampling.precision : own).front();
    if (saved && agreed != own && options.notify)
        options.notify(fmt::format("keeping the {} precision of {}", name_of(agreed), saved->name()));
    return agreed;
}

/// The checkpoint to go on from: the one to resume, unless the one `found` at the place to save to is later.
std::shared_ptr<const Checkpoint> choose_saved(const Manifest& wanted, const PressOptions& options,
                                               const std::shared_ptr<const Checkpoint>& found) {
    const auto& resumed = options.resume;
    if (resumed)
        if (const std::string reason = obstacle(resumed->manifest(), wanted); !reason.empty())
            throw InputError({resumed->name()}, "the checkpoint is of another render: {}", reason);
    if (!found) return resumed;

    const Manifest& there = found->manifest();
    std::string reason = obstacle(there, wanted);
    if (reason.empty() && !resumed) {
        if (there.sampling.seed == wanted.sampling.seed) return found;
        reason = "the seeds differ";
    } else if (reason.empty()) {
        if (includes(there, resumed->manifest())) return found;
        if (includes(resumed->manifest(), there)) return resumed;
        reason = "it holds other samples than " + resumed->name();
    }
    throw InputError({found->name()}, "this checkpoint is of another render: {}; delete it, or save to another name",
                     reason);
}

void check_ranks_agree(const Order& order, const RenderSettings& settings, const PressOptions& options,
                       const Cluster& cluster) {
    if (cluster.size() == 1) return;
    const std::string text = fmt::format("{} {} {} {} {} {} {}", contents_text(order.manifest, {}), order.goal,
                                         order.must_save, order.seconds.value_or(0), options.checkpoint.empty(),
                                         int(settings.depth), has_float_bins(settings.accumulation.mode));
    const std::vector<u32> sums = cluster.gather(checksum_of(text));
    if (const auto other = std::ranges::find_if(sums, [&](u32 sum) { return sum != sums[0]; }); other != sums.end())
        throw make_error("ranks 0 and {} have different renders: all need the same options, flame and checkpoint; "
                         "KILN_MPI=off makes each process work alone",
                         other - sums.begin());
}

/// Adds the ranks' devices to the makers, and says if that spoils the promise of the same bits.
void add_makers(Manifest& manifest, const RenderSettings& settings, const PressOptions& options, const Device& device,
                const Cluster& cluster) {
    const bool float_bins = has_float_bins(settings.accumulation.mode);
    std::array<char, 256> own{};
    maker_of(device.kind(), float_bins).copy(own.data(), own.size() - 1);
    for (const auto& maker : cluster.gather(own)) manifest.makers.emplace(maker.data());
    if (!options.notify) return;
    if (const std::string doubt = mixed_makers(manifest); !doubt.empty())
        options.notify("warning: " + doubt);
    else if (float_bins && (!options.checkpoint.empty() || cluster.size() > 1))
        options.notify(fmt::format("warning: the mode {} has float bins, so the bits may differ from run to run",
                                   name_of(settings.accumulation.mode)));
}

} // namespace

u64 Order::missing() const {
    u64 sum = 0;
    for (const Coverage& pass : manifest.passes) sum += goal - std::min(goal, pass.count());
    return sum;
}

double Order::quality() const {
    const bool as_asked =
        std::ranges::all_of(manifest.passes, [&](const Coverage& pass) { return pass.count() == pass_samples; });
    return as_asked ? manifest.flame.sampling.quality : quality_held(manifest);
}

Order make_order(const Flame& flame, const RenderSettings& settings, const PressOptions& options, const Device& device,
                 const Cluster& cluster) {
    const auto plan = probe_plan(flame, settings);
    Order order{.sampled = flame, .pass_samples = plan->pass_samples};
    Manifest& manifest = order.manifest = {.flame = flame,
                                           .look = settings.look,
                                           .sampling = settings.sampling,
                                           .share = options.resume ? options.resume->manifest().share : options.share,
                                           .format = plan->format,
                                           .passes = std::vector<Coverage>(flame.sampling.passes),
                                           .transparent = settings.transparent,
                                           .depth = settings.depth};
    manifest.sampling.precision = plan->precision;
    manifest.format.grid = plan->format.grid.whole();

    if (!options.checkpoint.empty()) check_limits(manifest, options.checkpoint);
    const auto found = open_place(options.checkpoint);
    if (settings.chose_precision || settings.sampling.precision == Precision::automatic)
        manifest.sampling.precision =
            agree_on_precision(plan->precision, (options.resume ? options.resume : found).get(), options, cluster);
    order.saved = choose_saved(manifest, options, found);
    if (order.saved) {
        manifest.passes = order.saved->manifest().passes;
        manifest.makers = order.saved->manifest().makers;
    }
    order.must_save = !options.checkpoint.empty() && (!order.saved || order.saved == options.resume);

    order.seconds = options.seconds;
    if (const double left = options.resume && options.iterates ? order.saved->manifest().seconds_left : 0;
        options.time_alone && !order.seconds && left > 0)
        order.seconds = left;
    order.by_time_alone = options.time_alone && order.seconds && manifest.share.count == 1;
    if (order.by_time_alone)
        order.sampled.sampling.quality =
            0.999 * double(max_samples(manifest.format)) / samples_per_quality(flame, settings.look);
    const SampleRange range = manifest.share.of(probe_plan(order.sampled, settings)->pass_samples);
    order.first_sample = range.first;
    order.goal = options.iterates ? range.end - range.first : 0;

    check_ranks_agree(order, settings, options, cluster);
    if (order.missing() > 0) add_makers(manifest, settings, options, device, cluster);
    return order;
}

} // namespace kiln
