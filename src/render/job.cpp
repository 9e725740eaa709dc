#include "render/job.hpp"

#include "flame/adjust.hpp"
#include "flame/advice.hpp"
#include "flame/look.hpp"
#include "sampling/blank.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln {
namespace {

std::string unsupported_names(const Flame& flame) {
    constexpr std::size_t max_named = 50;
    const std::size_t named = std::min(flame.info.unsupported.size(), max_named);
    std::string names;
    for (const Unsupported& item : std::span(flame.info.unsupported).first(named))
        names += (names.empty() ? "" : ", ") + excerpt(item.name);
    if (named < flame.info.unsupported.size())
        names += fmt::format(" and {} more", flame.info.unsupported.size() - named);
    return names;
}

} // namespace

std::string unsupported_warning(const Flame& flame) {
    return flame.info.unsupported.at(0).location.prefix(
        fmt::format("ignoring {}, which Kiln does not support, so the picture may differ", unsupported_names(flame)));
}

Job make_job(Flame flame, const FlameOptions& options) {
    Job job;
    for (const Warning& warning : flame.info.warnings) job.warnings.push_back(warning.text());
    if (!flame.info.unsupported.empty()) {
        const Location& where = flame.info.unsupported.front().location;
        const std::string names = unsupported_names(flame);
        if (!options.ignore_unknown)
            throw InputError(where, "Kiln does not support {}; --ignore-unknown renders the rest of the flame", names);
        job.warnings.push_back(unsupported_warning(flame));
    }
    if (options.size) resize(flame, options.size->width, options.size->height);
    flame.sampling.quality = options.quality.value_or(flame.sampling.quality);
    flame.sampling.supersample = options.supersample.value_or(flame.sampling.supersample);
    flame.sampling.randomness = options.randomness.value_or(flame.sampling.randomness);
    job.settings = {.look = options.look.value_or(look_of(flame)), .sampling = options.sampling};
    flame.sampling.passes = passes_of(flame.sampling, job.settings.look);

    const auto plan = probe_plan(flame, job.settings);
    for (const Warning& warning : plan->warnings) job.warnings.push_back(warning.text());
    if (auto blank = foresee_blank(flame, *plan)) job.warnings.push_back(blank->text());
    if (options.settles_precision)
        if (auto choice = settle_precision(flame, job.settings)) job.warnings.push_back(std::move(*choice));
    job.flame = std::move(flame);
    return job;
}

void add_advice(Job& job, const FlameOptions& options) {
    for (const Warning& warning : advice(job.flame, {options.size.has_value(), options.quality.has_value()})) {
        const char* option = warning.kind == Warning::Kind::preview_size ? "; try --size " : "; try --quality ";
        job.warnings.push_back(warning.text() + (warning.suggestion.empty() ? "" : option + warning.suggestion));
    }
}

} // namespace kiln
