// The limits on the time and memory that a file can make a variation take.

#include "util/error.hpp"
#include "util/stopwatch.hpp"
#include "variations/trial.hpp"

#include <gmock/gmock.h>

namespace kiln::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Limits, WorkThatWouldHangIsRefusedByName) {
    const std::pair<std::string, const char*> cases[] = {
        {"mandelbrot=1 mandelbrot_iter=1e9", "mandelbrot_iter is 1000000000, beyond the limit"},
        {"fract_julia_wf=1 fract_julia_wf_max_iter=1e6", "fract_julia_wf: max_iter"},
        {"fract_julia_wf=1 fract_julia_wf_max_iter=2000 fract_julia_wf_buddhabrot_mode=1", "Buddhabrot"},
        {"isosfplot3d_wf=1 isosfplot3d_wf_max_iter=1e6", "max_iter is limited"},
        {"inversion=1 inversion_shape=4 inversion_b=1e9", "1000 turns"},
        {"snowflake_wf=1 snowflake_wf_max_iter=1e6", "is limited"},
        {"dla_wf=1 dla_wf_seed=0", "a seed of 0"},
        {"dla_wf=1 dla_wf_buffer_size=1e5", "dla_wf_buffer_size"}};
    for (const auto& [attributes, message] : cases) {
        const std::string& text = attributes;
        EXPECT_THAT([&] { sequence_from(text, {Dialect::jwildfire}); }, ThrowsMessage<Error>(HasSubstr(message)));
    }
}

TEST(Limits, EveryVariationIsRefusedOrEndsWhateverItsParameters) {
    int runs = 0;
    for (const Dialect dialect : {Dialect::fractorium, Dialect::jwildfire}) {
        for (const Variation& usual : plain_forms(dialect, 1)) {
            // Making tables takes too long to do for each parameter. Their limits are tested one by one.
            if (make_sequence({&usual, 1}, {}, complete_options(dialect)).operations.at(0).table) continue;
            for (std::size_t index = 0; index < usual.parameters.size(); ++index) {
                for (const double extreme : {0.0, 2e9, -2e9, 1e30, 1e-30}) {
                    Variation variation = usual;
                    variation.parameters[index] = extreme;
                    SCOPED_TRACE(fmt::format("{} = {}", attribute_name({usual.type, usual.stage, int(index)}, dialect),
                                             extreme));
                    try {
                        const VariationSequence sequence = make_sequence({&variation, 1}, {}, {.dialect = dialect});
                        const std::vector<Trial> trials{{sequence, 0.3, -0.7, 0.2, 0.5}, {sequence, 1e9, NAN, 0, 0}};
                        const Stopwatch stopwatch;
                        run_trials(Arithmetic::host_float, trials);
                        // An unbounded loop over these values takes many seconds, and a bounded one some milliseconds.
                        ASSERT_LT(stopwatch.seconds(), 2);
                        ++runs;
                    } catch (const Error& error) {
                        EXPECT_THAT(error.what(), HasSubstr("limit"));
                    }
                }
            }
        }
    }
    EXPECT_GT(runs, 10000);
}

TEST(Tables, AreMadeAgainOnlyWhenWhatTheyDependOnChanges) {
    const auto table_of = [](const std::string& more) {
        return sequence_from("dla_wf=1 dla_wf_max_iter=20 dla_wf_buffer_size=99 " + more, {Dialect::jwildfire})
            .operations.at(0)
            .table;
    };
    EXPECT_EQ(table_of("dla_wf_scale=2"), table_of("dla_wf_scale=3"));
    EXPECT_NE(*table_of("dla_wf_seed=2"), *table_of("dla_wf_seed=3"));
}

TEST(Limits, SubFlamesNestOnlySoDeep) {
    std::string attributes = R"(linear="1")";
    for (int level = 0; level < 5; ++level) {
        std::string digits;
        for (const char letter : fmt::format(R"(<flame><xform weight="1" {}/></flame>)", attributes))
            digits += fmt::format("{:02X}", int(letter));
        attributes = fmt::format(R"(subflame_wf="1" subflame_wf_flame="{}")", digits);
    }
    std::erase(attributes, '"');
    EXPECT_THAT([&] { sequence_from(attributes, complete_options(Dialect::jwildfire)); },
                ThrowsMessage<Error>(HasSubstr("limit")));
}

} // namespace
} // namespace kiln::test
