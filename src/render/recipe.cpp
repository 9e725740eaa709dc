#include "render/recipe.hpp"

#include "flame/limits.hpp"
#include "flame/look.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>

namespace kiln {
namespace {

constexpr std::string_view name_of(Depth depth) { return std::array{"8", "16", "half"}[int(depth)]; }

template <class Number> bool read_value(std::string_view text, Number& value) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(double(value)) && !std::signbit(double(value));
}

template <class Enum> bool read_choice(std::string_view text, Enum& value, std::initializer_list<Enum> choices) {
    const auto found = std::ranges::find_if(choices, [&](Enum choice) { return name_of(choice) == text; });
    if (found != choices.end()) value = *found;
    return found != choices.end();
}

/// A key that a later Kiln has added is passed over.
bool read_word(std::string_view key, std::string_view text, Recipe& recipe) {
    SampleOptions& sampling = recipe.sampling;
    if (key == "look") return read_choice(text, recipe.look, {Look::flam3, Look::apophysis, Look::fractorium});
    if (key == "seed") return read_value(text, sampling.seed);
    if (key == "frame") return read_value(text, sampling.frame);
    if (key == "jitter") return read_value(text, sampling.jitter);
    if (key == "precision")
        return read_choice(text, sampling.precision, {Precision::automatic, Precision::float32, Precision::float64});
    if (key == "depth") return read_choice(text, recipe.depth, {Depth::eight, Depth::sixteen, Depth::half});
    if (key != "transparent" && key != "ignore_unknown") return true;
    (key == "transparent" ? recipe.transparent : recipe.ignore_unknown) = text == "1";
    return text == "0" || text == "1";
}

} // namespace

std::string recipe_text(const Flame& flame, const RenderSettings& settings, std::string_view genome) {
    const SampleOptions& sampling = settings.sampling;
    return fmt::format("look={} seed={} frame={} jitter={} precision={} transparent={:d} depth={} ignore_unknown={:d} "
                       "flame_crc={:08x}",
                       name_of(settings.look), sampling.seed, sampling.frame, sampling.jitter,
                       name_of(sampling.precision), settings.transparent, name_of(settings.depth),
                       !flame.info.unsupported.empty(), libdeflate_crc32(0, genome.data(), genome.size()));
}

std::optional<Recipe> recipe_in(std::string_view file_bytes, const std::string& name) {
    const auto text = picture_comment(file_bytes, recipe_keyword, name);
    if (!text) return std::nullopt;
    Recipe recipe;
    std::istringstream words(*text);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        if (!read_word(word.substr(0, equals), word.substr(equals + 1), recipe))
            throw InputError({name}, "the picture's {} has \"{}\", which this Kiln cannot follow", recipe_keyword,
                             excerpt(word));
    }
    return recipe;
}

std::optional<Recipe> recipe_of_file(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return std::nullopt;
    std::string mark(4, '\0');
    std::ifstream(path, std::ios::binary).read(mark.data(), std::ssize(mark));
    if (!is_png(mark) && !is_exr(mark)) return std::nullopt;
    if (const auto start = start_of_large_picture(path, limits::file_bytes)) return recipe_in(*start, path);
    return recipe_in(read_file(path, limits::file_bytes), path);
}

} // namespace kiln
