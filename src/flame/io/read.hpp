#pragma once

#include "flame/flame.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace kiln {

/// The keyword under which Kiln's pictures record how they were rendered.
inline constexpr std::string_view recipe_keyword = "kiln_recipe";

/// Whose picture a flame's text stands for.
enum class ReadAs {
    /// That of the program which wrote it.
    written,
    /// One that is drawn from the plain attributes alone, as a stored picture or checkpoint was: flam3h_hsv is not
    /// applied, no program is inferred, and what was passed over gets a warning where it would get a refusal.
    drawn,
    /// flam3's, which ignores cam_zoom, flam3h_hsv and a final xform's `enabled`.
    flam3
};

enum class FileForm {
    text,
    repaired_text, ///< Text that a forum, a mail or a word processor had damaged.
    container      ///< An archive or a picture, which saving flames over it would ruin.
};

/// The flames of one file. Opening only finds them, so a fault in one does not hide the others.
/// Copies are cheap, and any thread may use one.
class FlameFile {
public:
    /// Takes XML, an archive of it, or a picture that carries its flame. Throws InputError if there is no flame in it.
    static FlameFile open(const std::filesystem::path& path);
    /// The same for a file's bytes; `name` is for messages.
    static FlameFile parse(std::string_view bytes, const std::string& name);

    /// At least 1.
    std::size_t size() const;
    FileForm form() const;
    /// Empty if the flame has none.
    const std::string& name(std::size_t index) const;
    /// A picture's flame is read as drawn, not as written. Throws InputError with the file, line and cause.
    Flame flame(std::size_t index, ReadAs reading = ReadAs::written) const;
    /// The index that a number from 0 or a name stands for. Throws InputError unless it means exactly one flame.
    std::size_t find(std::string_view index_or_name) const;

    /// One flame's element as the file spells it, in UTF-8.
    std::string_view xml(std::size_t index) const;
    /// The bytes of a flame file in which the flames at these indices read as given. Only the attributes and elements
    /// that must change do. For FileForm::text, every other byte is this file's.
    std::string with_flames(const std::map<std::size_t, Flame>& flames) const;

private:
    struct Contents;
    explicit FlameFile(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const Contents> contents_;
};

} // namespace kiln
