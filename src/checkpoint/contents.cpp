#include "checkpoint/contents.hpp"

#include "base/text.hpp"
#include "engine/sample_limit.hpp"
#include "flame/read.hpp"
#include "flame/write.hpp"
#include "picture/looks.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kiln {
namespace {

using Json = nlohmann::json;

class ManifestReader {
public:
    ManifestReader(const Json& json, const std::string& file) : json_(json), file_(file) {}

    Manifest read() const {
        Manifest manifest{.flame = FlameFile::parse(json_.at("flame").get<std::string>(), file_).flame(0),
                          .look = one_of("look", {Look::flam3, Look::apophysis, Look::fractorium})};
        apply_look_defaults(manifest.flame, manifest.look);
        const Flame& flame = manifest.flame;
        manifest.sampling = {.seed = json_.at("seed"),
                             .frame = json_.at("frame"),
                             .jitter = json_.at("jitter"),
                             .precision = one_of("precision", {Precision::float32, Precision::float64})};

        const Share& share = manifest.share = {json_.at("share").at(0), json_.at("share").at(1)};
        require(share.index < share.count && share.count <= Share::most, "share");

        const Json& units = json_.at("units");
        const HistogramFormat& format =
            manifest.format = {Grid{flame.width, flame.height, flame.supersample, json_.at("gutter")},
                               json_.at("channels"), units.at(0), units.at(1), units.at(2)};
        require(format.grid.gutter >= 0 && format.grid.gutter <= widest_gutter, "gutter");
        require(format.channels == PlainBin::channels || format.channels == WeightedBin::channels, "channels");

        for (const Json& maker : json_.at("makers")) manifest.makers.insert(maker.get<std::string>());
        for (const Json& ranges : json_.at("passes"))
            manifest.passes.push_back(coverage_of(ranges, most_samples(format)));
        require(std::ssize(manifest.passes) == flame.passes, "passes");
        return manifest;
    }

private:
    static constexpr int widest_gutter = 1 << 16;

    void require(bool holds, std::string_view key) const {
        if (!holds) throw InputError({file_}, "the checkpoint is damaged: its \"{}\" cannot be right", key);
    }

    template <class Enum> Enum one_of(const char* key, std::initializer_list<Enum> values) const {
        const auto name = json_.at(key).get<std::string>();
        const auto found = std::ranges::find_if(values, [&](Enum value) { return name_of(value) == name; });
        require(found != values.end(), key);
        return *found;
    }

    Coverage coverage_of(const Json& ranges, u64 most) const {
        Coverage coverage;
        u64 count = 0;
        for (const Json& numbers : ranges) {
            const SeededRange range{numbers.at(0), numbers.at(1), numbers.at(2)};
            require(range.first < range.end && range.end <= most && !coverage.overlap(range), "passes");
            require((count += range.size()) <= most, "passes");
            coverage.add(range);
        }
        return coverage;
    }

    const Json& json_;
    const std::string& file_;
};

} // namespace

std::string contents_text(const Manifest& manifest, std::span<const StoredBlock> blocks) {
    const HistogramFormat& format = manifest.format;
    Json json{{"flame", to_xml(manifest.flame)},
              {"look", name_of(manifest.look)},
              {"seed", manifest.sampling.seed},
              {"frame", manifest.sampling.frame},
              {"jitter", manifest.sampling.jitter},
              {"precision", name_of(manifest.sampling.precision)},
              {"share", {manifest.share.index, manifest.share.count}},
              {"gutter", format.grid.gutter},
              {"channels", format.channels},
              {"units", {format.colour_unit, format.density_unit, format.weight_unit}},
              {"makers", manifest.makers}};
    for (const Coverage& pass : manifest.passes) {
        Json& ranges = json["passes"].emplace_back(Json::array());
        for (const SeededRange& range : pass.ranges()) ranges.push_back({range.seed, range.first, range.end});
    }
    for (const StoredBlock& block : blocks)
        json["blocks"].push_back({block.pass, block.first_cell, block.cells, block.bytes, block.checksum});
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Contents parse_contents(std::string_view text, const std::string& file) try {
    const Json json = Json::parse(text);
    Contents contents{ManifestReader(json, file).read(), {}};
    for (const Json& numbers : json.at("blocks"))
        contents.blocks.push_back({numbers.at(0), numbers.at(1), numbers.at(2), numbers.at(3), numbers.at(4)});
    return contents;
} catch (const Json::exception& error) {
    throw InputError({file}, "the checkpoint is damaged: {}", excerpt(error.what()));
}

} // namespace kiln
