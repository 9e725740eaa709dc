#include "render/checkpoint/contents.hpp"

#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/look.hpp"
#include "render/checkpoint/blocks.hpp"
#include "sampling/sample_limit.hpp"
#include "util/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kiln {
namespace {

using Json = nlohmann::json;

InputError too_many_ranges(const std::string& file) {
    return InputError({file}, "the checkpoint is past the limit of {} ranges of samples", checkpoint_limits::ranges);
}

/// Ends the parsing as soon as a description holds more than any checkpoint within the limits does, since a parsed
/// value takes many times the memory of its text.
class ParsingGuard {
public:
    explicit ParsingGuard(const std::string& file) : file_(file) {}

    bool operator()(int depth, Json::parse_event_t event, const Json& /*parsed*/) {
        // A strip or a piece may end with a short block, so there is room for twice as many as the cells need.
        constexpr u64 max_blocks = 2 * checkpoint_limits::cells / max_block_cells, values_in_block = 7;
        constexpr int range_depth = 3;
        if (event == Json::parse_event_t::array_start && depth == range_depth && ++ranges_ > checkpoint_limits::ranges)
            throw too_many_ranges(file_);
        const bool nests = depth > range_depth + 1 || (depth > 0 && event == Json::parse_event_t::object_start);
        if (nests || ++events_ > (max_blocks + checkpoint_limits::ranges) * values_in_block)
            throw InputError({file_}, "the checkpoint is damaged: its description holds more than one can");
        return true;
    }

private:
    const std::string& file_;
    u64 ranges_ = 0, events_ = 0;
};

class ManifestReader {
public:
    ManifestReader(const Json& json, const std::string& file) : json_(json), file_(file) {}

    Manifest read() const {
        Manifest manifest{.flame =
                              FlameFile::parse(json_.at("flame").get<std::string>(), file_).flame(0, ReadAs::drawn)};
        const Flame& flame = manifest.flame;
        manifest.options = {.seed = json_.at("seed"),
                            .look = one_of("look", resolved_looks),
                            .precision = one_of("precision", std::array{Precision::float32, Precision::float64}),
                            .ignore_unknown = !flame.unsupported().empty(),
                            .jitter = json_.at("jitter"),
                            .frame = json_.at("frame")};

        const Shard& shard = manifest.options.shard = {json_.at("share").at(0), json_.at("share").at(1)};
        require(shard.index < shard.count && shard.count <= Shard::max_count, "share");

        const Json& units = json_.at("units");
        const HistogramFormat& format =
            manifest.format = {Grid{flame.camera.width, flame.camera.height, flame.sampling.supersample,
                                    json_.at("gutter"), 0, 0, json_.value("padding", 0)},
                               json_.at("channels"), units.at(0), units.at(1), units.at(2)};
        require(format.grid.gutter >= 0 && format.grid.gutter <= max_gutter, "gutter");
        require(format.grid.padding >= 0 && format.grid.padding <= format.grid.gutter, "padding");
        require(format.channels == PlainBin::channels || format.channels == WeightedBin::channels, "channels");

        for (const Json& maker : json_.at("makers")) manifest.makers.insert(maker.get<std::string>());
        for (const Json& ranges : json_.at("passes"))
            manifest.passes.push_back(coverage_of(ranges, max_samples(format)));
        require(std::ssize(manifest.passes) == passes_of(flame.sampling, manifest.options.look), "passes");

        // These three keys are optional in format 1.
        manifest.options.transparent = json_.value("transparent", false);
        if (json_.contains("depth"))
            manifest.options.depth = one_of("depth", std::array{Depth::eight, Depth::sixteen, Depth::half});
        manifest.seconds_left = json_.value("seconds_left", 0.0);
        require(manifest.seconds_left >= 0, "seconds_left");
        check_limits(manifest, file_);
        return manifest;
    }

private:
    static constexpr int max_gutter = 1 << 16;

    void require(bool holds, std::string_view key) const {
        if (!holds) throw InputError({file_}, "the checkpoint is damaged: its \"{}\" cannot be right", key);
    }

    template <class Enum, std::size_t count> Enum one_of(const char* key, const std::array<Enum, count>& values) const {
        const auto name = json_.at(key).get<std::string>();
        const auto found = std::ranges::find_if(values, [&](Enum value) { return name_of(value) == name; });
        require(found != values.end(), key);
        return *found;
    }

    Coverage coverage_of(const Json& ranges, u64 max_count) const {
        std::vector<SeededRange> all;
        u64 count = 0;
        for (const Json& numbers : ranges) {
            const SeededRange& range = all.emplace_back(SeededRange{numbers.at(0), numbers.at(1), numbers.at(2)});
            require(range.first < range.end && range.end <= max_count && (count += range.size()) <= max_count,
                    "passes");
        }
        std::optional<Coverage> coverage = Coverage::of(std::move(all));
        require(coverage.has_value(), "passes");
        return std::move(coverage).value_or(Coverage{});
    }

    const Json& json_;
    const std::string& file_;
};

} // namespace

void check_limits(const Manifest& manifest, const std::string& file) {
    u64 ranges = 0;
    for (const Coverage& pass : manifest.passes) ranges += pass.ranges().size();
    if (ranges > checkpoint_limits::ranges) throw too_many_ranges(file);
    if (const u64 cells = manifest.format.grid.cells() * manifest.passes.size(); cells > checkpoint_limits::cells)
        throw InputError({file}, "the checkpoint's {:.3g} cells, over all passes, are past the limit of {:.3g}",
                         double(cells), double(checkpoint_limits::cells));
}

void check_description_bytes(u64 bytes, const std::string& file) {
    if (bytes > checkpoint_limits::description_bytes)
        throw InputError({file}, "the checkpoint's description is past the limit of {} MiB",
                         checkpoint_limits::description_bytes >> 20);
}

std::string contents_text(const Manifest& manifest, std::span<const StoredBlock> blocks) {
    const HistogramFormat& format = manifest.format;
    Json json{{"flame", to_xml(manifest.flame)},
              {"look", name_of(manifest.options.look)},
              {"seed", manifest.options.seed},
              {"frame", manifest.options.frame},
              {"jitter", manifest.options.jitter},
              {"precision", name_of(manifest.options.precision)},
              {"share", {manifest.options.shard.index, manifest.options.shard.count}},
              {"gutter", format.grid.gutter},
              {"channels", format.channels},
              {"units", {format.colour_unit, format.density_unit, format.weight_unit}},
              {"makers", manifest.makers},
              {"transparent", manifest.options.transparent},
              {"depth", name_of(manifest.options.depth)},
              {"seconds_left", manifest.seconds_left}};
    if (format.grid.padding > 0) json["padding"] = format.grid.padding;
    for (const Coverage& pass : manifest.passes) {
        Json& ranges = json["passes"].emplace_back(Json::array());
        for (const SeededRange& range : pass.ranges()) ranges.push_back({range.seed, range.first, range.end});
    }
    for (const StoredBlock& block : blocks)
        json["blocks"].push_back({block.pass, block.first_cell, block.cells, block.bytes, block.checksum});
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Contents parse_contents(std::string_view text, const std::string& file) try {
    const Json json = Json::parse(text, ParsingGuard(file));
    Contents contents{ManifestReader(json, file).read(), {}};
    for (const Json& numbers : json.at("blocks"))
        contents.blocks.push_back({numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3), numbers.at(4)});
    return contents;
} catch (const Json::exception& error) {
    throw InputError({file}, "the checkpoint is damaged: {}", excerpt(error.what()));
}

} // namespace kiln
