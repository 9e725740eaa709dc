#include "render/checkpoint/merge.hpp"

#include "render/checkpoint/file.hpp"
#include "render/checkpoint/lock.hpp"
#include "sampling/sample_limit.hpp"
#include "util/platform/output_guard.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

Error refusal(const Checkpoint& a, const Checkpoint& b, const std::string& reason) {
    return make_error("cannot merge {} and {}: {}", a.name(), b.name(), reason);
}

/// The samples of all the parts in one pass.
Coverage merge_pass(std::span<const Checkpoint> parts, std::size_t pass) {
    std::vector<std::pair<SeededRange, const Checkpoint*>> all;
    for (const Checkpoint& part : parts)
        for (const SeededRange& range : part.manifest().passes[pass].ranges()) all.emplace_back(range, &part);
    std::ranges::stable_sort(all, {}, [](const auto& one) { return std::pair(one.first.seed, one.first.first); });

    const u64 limit = max_samples(parts.front().manifest().format);
    Coverage sum;
    const Checkpoint* earlier = &parts.front();
    for (const auto& [range, part] : all) {
        if (const auto both = sum.overlap(range))
            throw refusal(*earlier, *part,
                          fmt::format("their samples overlap: both hold numbers {} to {} of seed {}; give each render "
                                      "its own seed or share",
                                      both->first, both->end - 1, both->seed));
        sum.add(range);
        if (sum.count() > limit)
            throw make_error("cannot merge {}: the sum would pass the limit of {:.3g} iterations", part->name(),
                             double(limit));
        earlier = part;
    }
    return sum;
}

Manifest merge_manifests(std::span<const Checkpoint> parts) {
    Manifest sum = parts.front().manifest();
    sum.options.shard = {};
    sum.seconds_left = 0;
    for (const Checkpoint& part : parts.subspan(1)) {
        const Manifest& more = part.manifest();
        if (const std::string reason = mismatch(sum, more); !reason.empty()) throw refusal(parts.front(), part, reason);
        sum.flame.sampling.quality = std::max(sum.flame.sampling.quality, more.flame.sampling.quality);
        sum.makers.insert(more.makers.begin(), more.makers.end());
    }
    for (std::size_t pass = 0; pass < sum.passes.size(); ++pass) sum.passes[pass] = merge_pass(parts, pass);
    return sum;
}

void check_nothing_is_lost(const fs::path& output, const Manifest& sum) {
    std::error_code failure;
    if (!fs::is_regular_file(output, failure) || fs::file_size(output, failure) == 0) return;
    const auto refuse = [&](std::string_view reason) {
        throw make_error<WouldReplace>("{}: {}, and the sum would replace it", output.string(), reason);
    };
    if (!is_checkpoint(output)) refuse("this file is not a checkpoint");
    const Checkpoint old(output);
    if (!mismatch(old.manifest(), sum).empty()) refuse("this checkpoint is of another render");
    if (!includes(sum, old.manifest())) refuse("this checkpoint holds samples that the sum lacks");
}

/// Gives "share 1 of 3 is" or "shares 1, 4 of 8 are". Users know a shard of samples as a share.
std::string naming_shards(std::span<const u32> indices, u32 count) {
    constexpr std::size_t max_named = 20;
    const std::size_t named = std::min(indices.size(), max_named);
    return fmt::format("share{} {}{} of {} {}", named == 1 ? "" : "s", fmt::join(indices.first(named), ", "),
                       named < indices.size() ? fmt::format(" and {} more", indices.size() - named) : "", count,
                       named == 1 ? "is" : "are");
}

/// Warns of the shards that the sum lacks, of the render that `part` is a shard of.
void warn_of_shards(const Manifest& part, const Manifest& sum, const MergeOptions& options) {
    const u32 count = part.options.shard.count;
    const u64 samples = SamplePlan(part.flame, part.options.look, part.format.grid, {}).pass_samples;
    std::vector<u32> missing, unfinished;
    for (u32 index = 0; index < count; ++index) {
        const auto [first, end] = range_of({index, count}, samples);
        const SeededRange range{part.options.seed, first, end};
        const auto holds_all = [&](const Coverage& pass) { return pass.overlap(range) == range; };
        if (first < end && !std::ranges::all_of(sum.passes, holds_all))
            (sum.passes.front().overlap(range) ? unfinished : missing).push_back(index);
    }
    constexpr std::string_view remedy = "resuming the sum makes up for that";
    if (!missing.empty())
        options.warn({.message = fmt::format("{} missing; {}", naming_shards(missing, count), remedy)});
    if (!unfinished.empty())
        options.warn({.message = fmt::format("{} unfinished; {}", naming_shards(unfinished, count), remedy)});
}

} // namespace

Manifest merge_checkpoints(std::span<const fs::path> inputs, const fs::path& output, const MergeOptions& options) {
    const CheckpointLock lock(output);
    const std::vector<Checkpoint> parts(inputs.begin(), inputs.end());
    Manifest manifest = merge_manifests(parts);
    check_limits(manifest, output);
    if (!options.force) check_nothing_is_lost(output, manifest);
    std::set<std::pair<u64, u32>> sharded_renders;
    for (const Checkpoint& part : parts)
        if (const Manifest& one = part.manifest();
            options.warn && one.options.shard.count > 1 &&
            sharded_renders.emplace(one.options.seed, one.options.shard.count).second)
            warn_of_shards(one, manifest, options);

    const HistogramFormat& format = manifest.format;
    CheckpointWriter writer(output);
    std::vector<u64> more;
    for (int pass = 0; pass < std::ssize(manifest.passes); ++pass)
        in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> sums) {
            std::ranges::fill(sums, 0);
            more.resize(sums.size());
            for (const Checkpoint& part : parts) {
                if (options.stopped && options.stopped()) throw make_error("the merge was interrupted");
                part.read(pass, first, more);
                std::ranges::transform(sums, more, sums.begin(), std::plus());
            }
            writer.write(pass, first, sums, format.channels);
        });
    writer.commit(manifest);
    if (const auto warning = mixed_makers(manifest); warning && options.warn) options.warn(*warning);
    return manifest;
}

} // namespace kiln
