#include "checkpoint/merge.hpp"

#include "checkpoint/file.hpp"
#include "engine/sample_limit.hpp"

#include <algorithm>

namespace kiln {
namespace {

void check_pair(const Checkpoint& a, const Checkpoint& b) {
    const auto refusal = [&](const std::string& reason) {
        return Error("cannot merge {} and {}: {}", a.name(), b.name(), reason);
    };
    if (const std::string reason = mismatch(a.manifest(), b.manifest()); !reason.empty()) throw refusal(reason);
    for (std::size_t pass = 0; pass < a.manifest().passes.size(); ++pass)
        for (const SeededRange& range : b.manifest().passes[pass].ranges())
            if (const auto both = a.manifest().passes[pass].overlap(range))
                throw refusal(fmt::format("their samples overlap: both hold numbers {} to {} of seed {}; give each "
                                          "render its own --seed or --share",
                                          both->first, both->end - 1, both->seed));
}

Manifest merge_manifests(std::span<const Checkpoint> parts) {
    Manifest sum = parts.front().manifest();
    sum.share = {};
    for (const Checkpoint& part : parts.subspan(1)) {
        check_pair(parts.front(), part);
        const Manifest& more = part.manifest();
        for (std::size_t pass = 0; pass < sum.passes.size(); ++pass) {
            for (const SeededRange& range : more.passes[pass].ranges()) {
                // Throws, with the name of the checkpoint that it clashes with.
                if (sum.passes[pass].overlap(range))
                    for (const Checkpoint& earlier : parts) check_pair(earlier, part);
                sum.passes[pass].add(range);
            }
            if (sum.passes[pass].count() > most_samples(sum.format))
                throw Error("cannot merge {}: the sum would pass the limit of {:.3g} iterations", part.name(),
                            double(most_samples(sum.format)));
        }
        sum.flame.quality = std::max(sum.flame.quality, more.flame.quality);
        sum.makers.insert(more.makers.begin(), more.makers.end());
    }
    return sum;
}

} // namespace

Manifest merge_checkpoints(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output) {
    const std::vector<Checkpoint> parts(inputs.begin(), inputs.end());
    Manifest manifest = merge_manifests(parts);
    const HistogramFormat& format = manifest.format;
    CheckpointWriter writer(output);
    std::vector<u64> more;
    for (int pass = 0; pass < manifest.flame.passes; ++pass)
        in_pieces(0, format.grid.cells(), format.channels, [&](u64 first, std::span<u64> sums) {
            std::ranges::fill(sums, 0);
            more.resize(sums.size());
            for (const Checkpoint& part : parts) {
                part.read(pass, first, more);
                std::ranges::transform(sums, more, sums.begin(), std::plus());
            }
            writer.write(pass, first, sums, format.channels);
        });
    writer.commit(manifest);
    return manifest;
}

} // namespace kiln
