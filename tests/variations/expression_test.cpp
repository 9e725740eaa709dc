// The formulas in JWildfire's files.

#include "util/error.hpp"
#include "variations/expression.hpp"
#include "variations/formulas/common/program.hpp"

#include <gmock/gmock.h>

#include <random>

namespace kiln::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// The value of a formula with x = 3 and y = -0.5.
double value_of(std::string_view formula) {
    constexpr std::string_view names[] = {"x", "y"};
    constexpr double values[] = {3, -0.5};
    std::vector<float> program;
    compile_expression(formula, names, program);
    const float* next = program.data();
    const double value = variations::run_program(next, values);
    EXPECT_EQ(next, program.data() + program.size()) << formula;
    return value;
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

TEST(Expression, MeansWhatItDoesInJava) {
    const std::pair<const char*, double> cases[] = {{"", 0},
                                                    {" 1 + 2*x - 4 ", 3},
                                                    {"2 - 3 - 4", -5},
                                                    {"-x * -y", -1.5},
                                                    {"1/2", 0},
                                                    {"-7/2", -3},
                                                    {"1./2", 0.5},
                                                    {"1/2*x", 0},
                                                    {"x*1/2", 1.5},
                                                    {"1e1/4", 2.5},
                                                    {"1f/4", 0.25},
                                                    {"2.5E-1 + .5", 0.75},
                                                    {"-7 % x", -1},
                                                    {"sign(y)/2", 0},
                                                    {"fabs(1)/2", 0.5},
                                                    {"x > 2 && y > 0 ? 1 : !(x < y) ? 2 : 3", 2},
                                                    {"(x <= 3 || y == 0 ? 3 : 4)/2", 1},
                                                    {"frac(-1.25)", -0.25},
                                                    {"round(y)", 0},
                                                    {"pow(-2, x)", -8},
                                                    {"Math.max(sqr(x), M_2PI)", 9},
                                                    {"atan2(1, 0) - pi/2", 0},
                                                    {"0.1 * 3", 0.3}};
    for (const auto& [formula, expected] : cases) EXPECT_NEAR(value_of(formula), expected, 1e-13) << formula;
}

TEST(Expression, RefusesAnythingButArithmetic) {
    const std::pair<std::string, const char*> cases[] = {{"x ^ 2", "needs an operator at \"^ 2\""},
                                                         {"z", "unknown name \"z\""},
                                                         {"x; return y", "needs an operator"},
                                                         {"sin(x, y)", "needs \")\""},
                                                         {"pow(x)", "needs \",\""},
                                                         {"(x", "ends where"},
                                                         {"1.2.3", "needs a number"},
                                                         {"1e", "needs a number"},
                                                         {"1e99", "needs a number"},
                                                         {repeated("(", 100000), "nested deeper"},
                                                         {repeated("x ? 1 : ", 100000), "nested deeper"},
                                                         {repeated("x + ", 100000), "longer than the limit"}};
    for (const auto& [formula, message] : cases) {
        const std::string_view text = formula;
        EXPECT_THAT([&] { value_of(text); }, ThrowsMessage<Error>(HasSubstr(message)));
    }
}

TEST(Expression, AnyTextIsRefusedOrRunsToItsEnd) {
    constexpr const char* pieces[] = {"x", "2", ".5", "(",    ")",    "-", "*", "/",
                                      "?", ":", "<",  "sin(", "max(", ",", "!", " "};
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 20000; ++round) {
        std::string formula;
        for (auto count = 1 + random() % 7; count > 0; --count) formula += pieces[random() % std::size(pieces)];
        try {
            value_of(formula);
            ++accepted;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), HasSubstr("the formula"));
        }
    }
    EXPECT_GT(accepted, 500);
}

} // namespace
} // namespace kiln::test
