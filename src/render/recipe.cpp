#include "render/recipe.hpp"

#include "flame/io/read.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

namespace kiln {
namespace {

template <class Number> bool read_value(std::string_view text, Number& value) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(double(value)) && !std::signbit(double(value));
}

template <class Enum> bool read_choice(std::string_view text, Enum& value, const auto& choices) {
    const auto found = std::ranges::find_if(choices, [&](Enum choice) { return name_of(choice) == text; });
    if (found != choices.end()) value = *found;
    return found != choices.end();
}

/// Returns false for a bad value. A key that a later Kiln has added is passed over.
bool read_word(std::string_view key, std::string_view text, RenderOptions& recipe) {
    if (key == "look") return read_choice(text, recipe.look, resolved_looks);
    if (key == "seed") return read_value(text, recipe.seed);
    if (key == "frame") return read_value(text, recipe.frame);
    if (key == "jitter") return read_value(text, recipe.jitter);
    if (key == "precision")
        return read_choice(text, recipe.precision,
                           std::array{Precision::automatic, Precision::float32, Precision::float64});
    if (key == "depth") return read_choice(text, recipe.depth, std::array{Depth::eight, Depth::sixteen, Depth::half});
    if (key != "transparent" && key != "ignore_unknown") return true;
    (key == "transparent" ? recipe.transparent : recipe.ignore_unknown) = text == "1";
    return text == "0" || text == "1";
}

} // namespace

std::string recipe_text(const Flame& flame, const RenderOptions& options, std::string_view genome) {
    return fmt::format("look={} seed={} frame={} jitter={} precision={} transparent={:d} depth={} ignore_unknown={:d} "
                       "flame_crc={:08x}",
                       name_of(options.look), options.seed, options.frame, options.jitter, name_of(options.precision),
                       options.transparent, name_of(options.depth), !flame.unsupported().empty(),
                       libdeflate_crc32(0, genome.data(), genome.size()));
}

std::optional<RenderOptions> recipe_of(const Flame& flame) {
    if (!flame.info.recipe) return std::nullopt;
    RenderOptions recipe{.look = Look::flam3};
    std::istringstream words(*flame.info.recipe);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        if (!read_word(word.substr(0, equals), word.substr(equals + 1), recipe))
            throw InputError({flame.info.location.file}, "the picture's {} has \"{}\", which this Kiln cannot follow",
                             recipe_keyword, excerpt(word));
    }
    return recipe;
}

RenderOptions with_recipe(RenderOptions options, const RenderOptions& recipe) {
    const auto take = [&](auto field) {
        if (options.*field == RenderOptions().*field) options.*field = recipe.*field;
    };
    take(&RenderOptions::look);
    take(&RenderOptions::seed);
    take(&RenderOptions::frame);
    take(&RenderOptions::jitter);
    take(&RenderOptions::ignore_unknown);
    // Single precision, which sufficed at the picture's own size, may not at another.
    if (recipe.precision != Precision::float32 || (options.width == 0 && options.height == 0))
        take(&RenderOptions::precision);
    return options;
}

} // namespace kiln
