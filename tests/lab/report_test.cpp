#include "apps/cli/program.hpp"
#include "lab/plot.hpp"
#include "lab/report.hpp"
#include "lab/statistics.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace kiln::lab {
namespace {

using test::has;

Table doubling(Chart chart) {
    Table table{"t", "Title", "x", chart, {{"y", "ms"}, {"model", "ms", true}, {"other", "%"}}};
    for (const double x : {1, 10, 100}) table.add(x, {{x, 0.25}, {2 * x}, {-5e9}});
    return table;
}

TEST(Statistics, GivesTheSampleDeviationAndTheSlopesError) {
    const Figure figure = summarise(std::vector{1.0, 2.0, 6.0});
    EXPECT_DOUBLE_EQ(figure.value, 3);
    EXPECT_DOUBLE_EQ(figure.spread, std::sqrt(7));
    EXPECT_TRUE(std::isnan(summarise(std::vector{1.0}).spread));
    EXPECT_DOUBLE_EQ(ratio({10, 0.3}, {5, 0.2}).spread, 0.1);

    Table table;
    for (const auto& [x, y] : {std::pair(0.0, 0.0), {1, 2}, {2, 2}}) table.add(x, {{y}});
    EXPECT_DOUBLE_EQ(fit_slope(table.rows, 0).value, 1);
    EXPECT_DOUBLE_EQ(fit_slope(table.rows, 0).spread, std::sqrt(1.0 / 3));
}

TEST(Text, KeepsThreeDigitsOrAllWholeOnes) {
    for (const auto& [value, text] : {std::pair(0.0, "0"),
                                      {4, "4"},
                                      {1.5, "1.50"},
                                      {9.999, "10.0"},
                                      {0.01234, "0.0123"},
                                      {-123456.7, "-123,457"},
                                      {1048576, "1,048,576"},
                                      {3e-7, "3.00e-07"},
                                      {NAN, "-"}})
        EXPECT_EQ(number_text(value), text);
    EXPECT_EQ(figure_text({12.34, 0.456}), "12.3 ± 0.5");
    EXPECT_EQ(figure_text({3e-7, 1.23e-8}), "3.00e-07 ± 1.2e-08");
}

TEST(Plot, PlacesPointsByTheirScaleAndLeavesOtherUnitsOut) {
    for (const auto& [chart, fraction] : {std::pair(Chart::lines, 1.0 / 11), {Chart::log_log_lines, 0.5}}) {
        const Plot plot = make_plot(doubling(chart), 700, 7);
        const auto& points = std::ranges::find_if(plot.lines, &Plot::Line::has_markers)->points;
        ASSERT_EQ(points.size(), 3U);
        EXPECT_NEAR((points[1].x - points[0].x) / (points[2].x - points[0].x), fraction, 1e-9);
        EXPECT_NEAR((points[1].y - points[0].y) / (points[2].y - points[0].y), fraction, 1e-9);
        EXPECT_LT(points[2].y, points[0].y);
        EXPECT_EQ(std::ranges::count(plot.labels, "other", &Plot::Label::text), 0);
    }
}

TEST(Plot, StaysInsideItsFrameWhateverTheFigures) {
    for (const Chart chart : {Chart::bars, Chart::lines, Chart::log_x_lines, Chart::log_log_lines})
        for (const double value : {0.0, -3.0, 1.0, 1e-12, 1e12, double(NAN), double(INFINITY)})
            for (const std::size_t rows : {0, 1, 3}) {
                Table table = doubling(chart);
                table.rows.resize(rows);
                for (Row& row : table.rows) row.figures[0] = row.figures[1] = {value, 5};
                const Plot plot = make_plot(table, 700, 7);
                const auto is_inside = [&](Plot::Point at) {
                    return at.x >= 0 && at.x <= plot.width && at.y >= 0 && at.y <= plot.height;
                };
                for (const Plot::Line& line : plot.lines) EXPECT_TRUE(std::ranges::all_of(line.points, is_inside));
                for (const Plot::Box& box : plot.boxes) EXPECT_TRUE(is_inside(box.from) && is_inside(box.to));
            }
}

TEST(Report, KeepsTextAsTextAndMissingFiguresMissing) {
    const Hardware hardware{.is_gpu = true, .name = "<script>&\"", .driver = "580"};
    const Result result{.name = "e", .finding = "a < b", .settings = {{"runs", 5}}, .tables = {doubling(Chart::lines)}};
    pugi::xml_document page;
    ASSERT_TRUE(page.load_string(to_html(hardware, {&result, 1}).c_str()));
    EXPECT_TRUE(has(page.select_node("//p").node().text().get(), hardware.name));
    EXPECT_EQ(page.select_nodes("//svg[@id='e-t']/circle").size(), 3U);
    EXPECT_TRUE(page.select_nodes("//script | //link | //*[@src]").empty());

    const auto json = nlohmann::json::parse(to_json(hardware, {&result, 1}));
    EXPECT_EQ(json["device"]["driver"], "580");
    EXPECT_EQ(json["experiments"][0]["settings"]["runs"], 5);
    const auto& model = json["experiments"][0]["tables"][0]["series"][1];
    EXPECT_EQ(model["values"], nlohmann::json({2, 20, 200}));
    EXPECT_TRUE(model["spreads"][0].is_null());
}

using LabCommand = test::KilnProgram;

TEST_F(LabCommand, ListsRunsAndRefuses) {
    const std::string list = succeed("lab").out;
    EXPECT_EQ(std::ranges::count(list, '\n'), 8);
    EXPECT_TRUE(has(list, "compressible"));

    EXPECT_TRUE(has(succeed("lab l2 merge --backend cpu --json a.json --report a.html").out, "needs a GPU"));
    const auto json = nlohmann::json::parse(text(folder / "a.json"));
    EXPECT_EQ(json["device"]["backend"], "cpu");
    ASSERT_EQ(json["experiments"].size(), 2U);
    EXPECT_EQ(json["experiments"][1]["status"], "skipped");
    EXPECT_TRUE(has(text(folder / "a.html"), "needs a GPU"));

    EXPECT_EQ(kiln("lab l3").status, 2);
    EXPECT_EQ(kiln("lab --json b.json").status, 2);
    for (const char* files : {"--json nowhere/a.json", "--json same --report ./same"}) {
        const test::Outcome refused = kiln(fmt::format("lab all {}", files));
        EXPECT_EQ(refused.status, 1);
        EXPECT_EQ(refused.out, "") << "nothing should run first";
    }
}

} // namespace
} // namespace kiln::lab
