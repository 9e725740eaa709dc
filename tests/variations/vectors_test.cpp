// Every variation against the values that Fractorium and JWildfire gave. KILN_VARIATIONS, a list of names with commas
// between them, keeps the test to those variations' rows.

#include "support/folders.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "variations/trial.hpp"
#include "variations/vector_exceptions.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

namespace kiln::test {
namespace {

constexpr const char* result_columns[Moments::count] = {"X",  "Y",  "Z",      "C",      "XX",  "YY",    "ZZ",
                                                        "CC", "XY", "hidden", "direct", "red", "green", "blue"};
constexpr int hidden_column = 9, red_column = 11;

std::vector<std::string> split_at(char separator, const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, separator);) cells.push_back(cell);
    return cells;
}

/// One line of a file of test values.
struct Row {
    int line;
    std::map<std::string, std::string> cells; ///< By the name of the column. Blank ones are left out.
    std::string name;                         ///< The variation that is under test.

    std::string text(const std::string& column) const { return cells.contains(column) ? cells.at(column) : ""; }
    double number(const std::string& column) const { return cells.contains(column) ? std::stod(cells.at(column)) : 0; }
    bool is_exact() const { return number("draws") == 1; }
};

std::vector<Row> read_rows(const std::filesystem::path& path, Dialect dialect) {
    std::ifstream file(path);
    std::string line;
    std::getline(file, line);
    const std::vector<std::string> columns = split_at('\t', line);
    std::vector<Row> rows;
    while (std::getline(file, line)) {
        Row& row = rows.emplace_back(Row{int(rows.size()) + 2});
        const std::vector<std::string> cells = split_at('\t', line);
        for (std::size_t i = 0; i < cells.size(); ++i)
            if (!cells[i].empty()) row.cells[columns.at(i)] = cells[i];
        // Fractorium's rows test a variation that reads the sum by putting it after `linear`.
        const std::string parameters = row.text("parameters");
        const bool follows = dialect == Dialect::fractorium && row.text("name") == "linear" && !parameters.empty();
        row.name = follows ? parameters.substr(0, parameters.find('=')) : row.text("name");
    }
    return rows;
}

bool is_chosen(const std::string& name) {
    const char* chosen = std::getenv("KILN_VARIATIONS");
    return chosen == nullptr || std::ranges::any_of(split_at(',', lower_case(chosen)), [&](const std::string& word) {
               const std::string key = lower_case(name);
               return key == word || key == "pre_" + word || key == "post_" + word;
           });
}

Trial trial_of(const Row& row, Dialect dialect) {
    Affine<double> affine;
    std::string attributes = row.text("name") + '=' + row.text("weight");
    for (const std::string& word : split_at(' ', row.text("parameters"))) {
        if (word.starts_with("coefs=")) {
            const std::vector<std::string> numbers = split_at(',', word.substr(6));
            const auto at = [&](int index) { return std::stod(numbers.at(index)); };
            affine = {at(0), at(2), at(4), at(1), at(3), at(5)};
        } else if (dialect == Dialect::jwildfire && word.starts_with("linear3D=")) {
            attributes.insert(0, word + ' ');
        } else {
            attributes += ' ' + word;
        }
    }
    std::vector<Variation> variations = variations_from(attributes, dialect);
    // As the reader does for a file that Fractorium wrote.
    if (dialect == Dialect::fractorium && row.name == "pre_blur") variations[0].type = find_variation("blur");

    const SequenceOptions options = complete_options(dialect, row.number("preserve_z") == 1);
    const auto [x, y] = affine({row.number("x"), row.number("y")});
    Trial trial{make_sequence(variations, affine, options),
                x,
                y,
                row.number("z"),
                row.number("c"),
                row.is_exact() ? 1U : 10000U};
    if (row.number("atan") == 1) trial.summary = Summary::means_of_arctangents;
    if (row.number("call") != 0) {
        trial.summary = Summary::last_draw;
        trial.draws = u32(row.number("call"));
    }
    return trial;
}

/// Describes the values of a result that differ from the row's; empty if none does.
std::string differences(const Row& row, const Moments& result, u32 draws, bool in_double) {
    const VectorException exception = vector_exception(row.name);
    const double usual = in_double ? 1e-7 : 2e-4;
    // The means are written to six digits.
    const double relative =
        std::max({usual, row.is_exact() ? 0 : 1e-5, exception.double_margin, in_double ? 0 : exception.single_margin});
    std::string found;
    for (int i = 0; i < Moments::count; ++i) {
        if (i < hidden_column && !row.cells.contains(result_columns[i])) continue;
        const double expected = row.number(result_columns[i]), mean = result.mean[i];
        const double scale = i >= red_column ? 255 : 1 + abs(expected);
        // In single precision a colour may be rounded to the next level.
        double margin = relative * scale + (i >= red_column && !in_double ? 1 : 0);
        if (!row.is_exact()) {
            const double variance = abs(result.mean_square[i] - mean * mean) * (1.0 / draws + 1 / row.number("draws"));
            // The second term allows for events so rare that these draws had none.
            margin += exception.noise_factor * (5 * std::sqrt(variance) + 5 * scale / draws);
        }
        if (!(abs(mean - expected) <= margin))
            found += fmt::format("\n    {} is {:.9g}, not {:.9g} (margin {:.2g})", result_columns[i], mean, expected,
                                 margin);
    }
    return found;
}

class Vectors : public testing::TestWithParam<Arithmetic> {
protected:
    static void check(const std::string& file, Dialect dialect) {
        if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
        const auto shared = shared_folder();
        if (!shared) GTEST_SKIP() << "KILN_SHARED is not set";
        std::map<std::string, std::vector<Row>> rows_by_name;
        for (Row& row : read_rows(*shared / file, dialect)) rows_by_name[row.name].push_back(std::move(row));
        ASSERT_GT(rows_by_name.size(), 100U);

        int checked = 0;
        for (const auto& [name, rows] : rows_by_name) {
            if (!is_chosen(name)) continue;
            try {
                check_variation(rows, dialect);
            } catch (const Error& error) {
                ADD_FAILURE() << name << ": " << error.what();
            }
            ++checked;
        }
        EXPECT_TRUE(checked > 0 || std::getenv("KILN_VARIATIONS") != nullptr);
    }

private:
    static void check_variation(const std::vector<Row>& rows, Dialect dialect) {
        const bool in_double = GetParam() == Arithmetic::host_double;
        std::vector<Trial> trials;
        trials.reserve(rows.size());
        for (const Row& row : rows) trials.push_back(trial_of(row, dialect));
        const std::vector<Moments> results = run_trials(GetParam(), trials);
        std::string report;
        int misses = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            std::string found = differences(rows[i], results[i], trials[i].draws, in_double);
            // A few draws may understate the noise of a long tail, so a longer run has the last word.
            if (!found.empty() && !rows[i].is_exact()) {
                trials[i].draws *= 20;
                found = differences(rows[i], run_trials(GetParam(), {&trials[i], 1})[0], trials[i].draws, in_double);
            }
            if (found.empty()) continue;
            ++misses;
            report += fmt::format("\n  line {}: {}={} {}{}", rows[i].line, rows[i].text("name"), rows[i].text("weight"),
                                  truncated(rows[i].text("parameters"), 300), found);
        }
        if (misses > 0 && (in_double || misses > vector_exception(rows[0].name).single_misses * double(rows.size())))
            ADD_FAILURE() << rows[0].name << " misses " << misses << " of " << rows.size() << " rows:" << report;
    }
};

TEST_P(Vectors, AgreeWithFractoriumsCommonVariations) { check("plugins/vectors.tsv", Dialect::fractorium); }
TEST_P(Vectors, AgreeWithFractoriumsOtherVariations) { check("plugins/vectors-2.tsv", Dialect::fractorium); }
TEST_P(Vectors, AgreeWithJwildfire) { check("jwildfire/vectors.tsv", Dialect::jwildfire); }

INSTANTIATE_TEST_SUITE_P(In, Vectors, testing::ValuesIn(all_arithmetics),
                         [](const auto& test) { return name_of(test.param); });

} // namespace
} // namespace kiln::test
