#include "variations/flam3_oracle.hpp"

#include "util/error.hpp"

#include <cstdlib>
#include <memory>
#include <sstream>

#ifdef KILN_HAS_FLAM3

extern "C" {
#include <flam3.h>
// The library exports these, but its public header leaves them out.
int prepare_precalc_flags(flam3_genome* genome);
void xform_precalc(flam3_genome* genome, int xform);
int apply_xform(flam3_genome* genome, int xform, double* from, double* to, randctx* random);
}

namespace kiln::test {

std::vector<Flam3Answer> ask_flam3(const std::string& attributes, const Affine<double>& affine,
                                   std::span<const Vec2<double>> points) {
    std::string xml = fmt::format(R"(<flame time="0"><xform weight="1" coefs="{} {} {} {} {} {}")", affine.a, affine.d,
                                  affine.b, affine.e, affine.c, affine.f);
    std::istringstream words(attributes);
    for (std::string word; words >> word;) xml += ' ' + word.insert(word.find('=') + 1, "\"") + '"';
    xml += "/></flame>";

    char file_name[] = "test";
    int count = 0;
    const auto release = [](flam3_genome* genome) {
        clear_cp(genome, flam3_defaults_on);
        std::free(genome);
    };
    const std::unique_ptr<flam3_genome, decltype(release)> genome(
        flam3_parse_xml2(xml.data(), file_name, flam3_defaults_on, &count));
    if (!genome || prepare_precalc_flags(genome.get()) != 0) throw make_error("flam3 refused {}", xml);
    xform_precalc(genome.get(), 0);

    randctx random{};
    irandinit(&random, 1);
    std::vector<Flam3Answer> answers;
    for (const auto [x, y] : points) {
        Flam3Answer& answer = answers.emplace_back();
        randctx preview = random;
        for (int i = 0; i < 6; ++i) answer.variates.push_back(flam3_random_isaac_01(&preview));
        double from[4] = {x, y}, to[4] = {};
        answer.bad = apply_xform(genome.get(), 0, from, to, &random) != 0;
        answer.value = {to[0], to[1]};
    }
    return answers;
}

std::vector<std::string> flam3_names() { return {flam3_variation_names, flam3_variation_names + flam3_nvariations}; }

} // namespace kiln::test

#else

namespace kiln::test {

std::vector<Flam3Answer> ask_flam3(const std::string& /*attributes*/, const Affine<double>& /*affine*/,
                                   std::span<const Vec2<double>> /*points*/) {
    throw make_error("these tests were built without libflam3");
}

std::vector<std::string> flam3_names() { return {}; }

} // namespace kiln::test

#endif
