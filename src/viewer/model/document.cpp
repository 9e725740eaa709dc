#include "viewer/model/document.hpp"

#include "base/text.hpp"
#include "flame/validate.hpp"
#include "picture/looks.hpp"
#include "render/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace kiln::viewer {

Document::Document(FlameFile file, std::string title, std::filesystem::path path, const Overrides& overrides,
                   std::size_t wanted)
    : file_(std::move(file)), title_(std::move(title)), path_(std::move(path)), overrides_(overrides) {
    wanted = std::min(wanted, size() - 1);
    for (std::size_t tried = 0; !flame_; ++tried) {
        if (tried == size()) throw Error("{}", passed_over_);
        try {
            select((wanted + tried) % size());
        } catch (const Error& error) {
            if (tried == 0) passed_over_ = error.what();
        }
    }
}

Document Document::examples(const Overrides& overrides, const std::string& which) {
    std::string text;
    for (const EmbeddedFile& example : example_flames()) text += example.content;
    const FlameFile file = FlameFile::parse(text, "examples");
    return {file, "Examples", {}, overrides, which.empty() ? 0 : file.find(which)};
}

void Document::select(std::size_t index) {
    saved_ = flame_ = std::make_shared<const Flame>(read(index));
    index_ = index;
}

std::string Document::name(std::size_t index) const {
    const std::string& given = file_.name(index);
    return trimmed(given).empty() ? fmt::format("Flame {}", index) : excerpt(given);
}

Flame Document::read(std::size_t index) const {
    Flame flame = file_.flame(index);
    flame.randomness = overrides_.randomness.value_or(flame.randomness);
    apply_look_defaults(flame, look_of_flame(flame));
    validate(flame);
    return flame;
}

Look Document::look_of_flame(const Flame& flame) const { return overrides_.look.value_or(look_of(flame)); }

std::string unsupported_warning(const Flame& flame) {
    constexpr std::size_t most_named = 8;
    std::set<std::string> names;
    for (const Unsupported& feature : flame.unsupported) names.insert(excerpt(feature.name));
    if (names.empty()) return {};
    const std::size_t named = std::min(names.size(), most_named);
    return fmt::format("This is not the picture that the file describes. Kiln does not support: {}{}.",
                       fmt::join(names.begin(), std::next(names.begin(), long(named)), ", "),
                       named < names.size() ? fmt::format(" and {} more", names.size() - named) : "");
}

FileWatch::Stamp FileWatch::stamp() const {
    std::error_code no_time, no_size;
    const std::pair found{std::filesystem::last_write_time(path_, no_time), std::filesystem::file_size(path_, no_size)};
    return no_time || no_size ? Stamp() : found;
}

bool FileWatch::changed() {
    const Stamp now = stamp();
    if (std::exchange(seen_, now) != now || !now) return false;
    return std::exchange(taken_, now) != now;
}

} // namespace kiln::viewer
