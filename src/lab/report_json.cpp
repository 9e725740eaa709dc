#include "lab/report.hpp"

#include <nlohmann/json.hpp>

namespace kiln::lab {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Hardware& hardware) {
    Json json{{"backend", hardware.is_gpu ? "cuda" : "cpu"}, {"name", hardware.name}, {"threads", hardware.threads()}};
    if (hardware.is_gpu)
        json.update({{"driver", hardware.driver},
                     {"runtime", hardware.runtime},
                     {"architecture", hardware.architecture},
                     {"multiprocessors", hardware.processors},
                     {"clock_hertz", hardware.clock_hertz},
                     {"l2_bytes", hardware.l2_bytes},
                     {"memory_bytes", hardware.memory_bytes}});
    return json;
}

// The JSON library writes NaN as null.
Json json_of(const Table& table) {
    Json labels = Json::array(), places = Json::array(), series = Json::array();
    for (const Row& row : table.rows) {
        labels.push_back(row.label);
        places.push_back(row.x);
    }
    for (const Column& column : table.columns) {
        Json values = Json::array(), spreads = Json::array();
        for (const Row& row : table.rows) {
            values.push_back(row.figures.at(series.size()).value);
            spreads.push_back(row.figures.at(series.size()).spread);
        }
        series.push_back({{"name", column.name},
                          {"unit", column.unit},
                          {"predicted", column.is_prediction},
                          {"values", values},
                          {"spreads", spreads}});
    }
    return {{"key", table.key}, {"title", table.title}, {"rows_are", table.row_heading},
            {"labels", labels}, {"x", places},          {"series", series}};
}

Json json_of(const Result& result) {
    Json settings = Json::object(), tables = Json::array();
    for (const auto& [name, value] : result.settings) settings[name] = value;
    for (const Table& table : result.tables) tables.push_back(json_of(table));
    return {{"name", result.name},
            {"question", result.question},
            {"status", name_of(result.status)},
            {"finding", result.finding},
            {"notes", result.notes},
            {"seconds", result.seconds},
            {"settings", settings},
            {"tables", tables}};
}

} // namespace

std::string to_json(const Hardware& hardware, std::span<const Result> results) {
    Json all = Json::array();
    for (const Result& result : results) all.push_back(json_of(result));
    const Json json{{"version", KILN_VERSION}, {"device", json_of(hardware)}, {"experiments", all}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace kiln::lab
