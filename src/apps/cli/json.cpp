#include "apps/cli/json.hpp"

#include "apps/common/console.hpp"
#include "util/platform/files.hpp"
#include "util/platform/process.hpp"

#include <nlohmann/json.hpp>

namespace kiln::cli {
namespace {

using Json = nlohmann::ordered_json;

Json joined(Json first, const Json& second) {
    first.update(second);
    return first;
}

template <class Range, class Describe> Json list_of(const Range& items, const Describe& describe) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(describe(item));
    return list;
}

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }
Json json_of(Size size) { return {{"width", size.width}, {"height", size.height}}; }
Json json_of(const Spread& spread) {
    return {{"median", spread.median}, {"lowest", spread.lowest}, {"highest", spread.highest}};
}

Json json_of(const Statistics& statistics) {
    return {{"iterations", statistics.iterations},
            {"deposits", statistics.deposits},
            {"lost", statistics.lost},
            {"specialised", statistics.specialised}};
}

Json json_of(Mode asked, const Measurement& measurement) {
    const Statistics& statistics = measurement.statistics;
    return joined(joined({{"mode", name_of(asked)}, {"ran", name_of(statistics.mode)}}, json_of(statistics)),
                  {{"lost_share", measurement.lost_fraction()},
                   {"iterations_per_second", json_of(measurement.rate())},
                   {"seconds", {{"compile", statistics.compile_seconds}, {"iterate", measurement.seconds.median}}}});
}

Json json_of(const RenderTotals& totals, const std::vector<u64>& rank_iterations) {
    const Statistics& statistics = totals.statistics;
    Json json = joined({{"mode", name_of(statistics.mode)}}, json_of(statistics));
    json["rank_iterations"] = rank_iterations;
    json["seconds"] = {{"compile", statistics.compile_seconds},
                       {"iterate", statistics.iterate_seconds},
                       {"filter", statistics.filter_seconds},
                       {"encode", totals.encode_seconds},
                       {"plan", totals.plan_seconds},
                       {"reduce", totals.reduce_seconds},
                       {"checkpoint", totals.checkpoint_seconds}};
    json["strips"] = totals.strips;
    return json;
}

Json json_of(const BenchResult& result) {
    Json json =
        joined(joined({{"flame", result.flame}}, json_of(result.size)), json_of(result.mode, result.measurement));
    json["seconds"].update({{"filter", result.filter_seconds}, {"encode", result.encode_seconds}});
    json["bytes_per_iteration"] = result.measurement.bytes_per_sample();
    json["no_write_iterations_per_second"] = result.no_write_rate;
    return json;
}

Json json_of(const BenchMean& mean) {
    return joined(json_of(mean.size), {{"mode", name_of(mean.mode)},
                                       {"iterations_per_second", mean.rate},
                                       {"without_xaos", or_null(mean.rate_without_xaos)},
                                       {"no_write_iterations_per_second", mean.no_write_rate}});
}

Json json_of(const NoiseResult& result) {
    return {{"flame", result.flame},
            {"error", result.noise.error},
            {"reference_error", result.noise.reference_error},
            {"ratio", result.noise.ratio()}};
}

Json json_of(const CommandResult& result) {
    return joined(joined({{"flame", result.flame}}, json_of(result.size)),
                  {{"kiln_seconds", result.seconds.kiln}, {"flam3_seconds", or_null(result.seconds.flam3)}});
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const ListedFlame& flame) {
    Json json{{"name", flame.name},     {"size", nullptr}, {"quality", nullptr},
              {"supersample", nullptr}, {"look", nullptr}, {"variations", Json::array()}};
    if (const auto& contents = flame.contents)
        json.update({{"size", json_of(contents->size)},
                     {"quality", contents->quality},
                     {"supersample", contents->supersample},
                     {"look", name_of(contents->look)},
                     {"variations", contents->variations}});
    json["can_be_drawn"] = flame.error.empty() && flame.unsupported.empty();
    json["unsupported"] = list_of(flame.unsupported, [](const Unsupported& feature) {
        return Json{{"name", feature.name}, {"line", feature.location.line}};
    });
    json["error"] = or_null(flame.error);
    json["notes"] = flame.notes;
    return json;
}

/// A file's name need not be UTF-8. Escaping all but ASCII keeps a name's control codes from a terminal.
std::string text_of(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n'; }

void write_report(const std::string& path, const Device& device, const Json& findings) {
    const Json report = joined({{"backend", name_of(device.backend())}, {"device", device.name()}}, findings);
    const DeferInterrupt defer_interrupt;
    write_file(path, text_of(report));
}

} // namespace

void print_listing(std::span<const ListedFile> files) {
    const auto describe = [](const ListedFile& file) {
        Json flames = Json::array();
        for (const ListedFlame& flame : file.flames)
            flames.push_back(joined({{"index", flames.size()}}, json_of(flame)));
        Json json{{"file", file.path}, {"error", or_null(file.error)}, {"flames", flames}};
        if (file.checkpoint) json["quality_held"] = quality_held(*file.checkpoint);
        return json;
    };
    write_stdout(text_of({{"files", list_of(files, describe)}}));
}

void write_stats(const std::string& path, const Device& device, std::span<const RenderRecord> pictures,
                 double total_seconds) {
    RenderTotals totals;
    std::vector<u64> rank_iterations(pictures.front().report.rank_iterations.size());
    for (const RenderRecord& picture : pictures) {
        totals += picture.report.totals;
        std::ranges::transform(rank_iterations, picture.report.rank_iterations, rank_iterations.begin(), std::plus());
    }
    Json stats = json_of(totals, rank_iterations);
    if (pictures.size() == 1) stats["quality"] = pictures.front().report.quality;
    stats["seconds"]["total"] = total_seconds;
    stats["pictures"] = list_of(pictures, [](const RenderRecord& picture) {
        return joined({{"input", picture.input.native()},
                       {"index", picture.index},
                       {"name", picture.name},
                       {"file", picture.path.native()},
                       {"quality", picture.report.quality}},
                      json_of(picture.report.totals, picture.report.rank_iterations));
    });
    write_report(path, device, stats);
}

void write_comparison(const std::string& path, const Device& device, const Flame& flame, int runs,
                      std::span<const ModeResult> results) {
    const Json modes = list_of(results, [](const ModeResult& result) {
        return joined(json_of(result.mode, result.measurement),
                      {{"picture_error", {{"rms", result.error.rms}, {"largest", result.error.largest}}},
                       {"exact_histogram", result.same_bits}});
    });
    write_report(path, device,
                 {{"flame", flame.info.name},
                  {"width", flame.camera.width},
                  {"height", flame.camera.height},
                  {"runs", runs},
                  {"modes", modes}});
}

void write_benchmark(const std::string& path, const Device& device, int runs, const Benchmark& benchmark) {
    const auto describe = [](const auto& item) { return json_of(item); };
    write_report(path, device,
                 {{"iterations_per_pixel", benchmark.iterations_per_pixel},
                  {"runs", runs},
                  {"results", list_of(benchmark.results, describe)},
                  {"geometric_means", list_of(benchmark.means, describe)},
                  {"noise", list_of(benchmark.noise, describe)},
                  {"commands", list_of(benchmark.commands, describe)},
                  {"speed_over_flam3", or_null(benchmark.speed_over_flam3)}});
}

void write_animation_stats(const std::string& path, const Device& device, const AnimationRecord& record,
                           const std::vector<u64>& rank_iterations, double total_seconds) {
    const RenderTotals& totals = record.totals;
    Json stats = json_of(totals, rank_iterations);
    stats["seconds"]["total"] = total_seconds;
    stats.update({{"frames", totals.pictures},
                  {"skipped", record.skipped},
                  {"frames_per_second", double(totals.pictures) / total_seconds},
                  {"ranks", rank_iterations.size()}});
    write_report(path, device, stats);
}

} // namespace kiln::cli
