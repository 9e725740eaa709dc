#pragma once

#include "flame/flame.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kiln {

/// The keyword under which Kiln's pictures record how they were rendered.
inline constexpr std::string_view recipe_keyword = "kiln_recipe";

/// Whose interpretation of a flame's text to follow.
enum class ReadAs {
    /// As the program that wrote the flame reads it.
    written,
    /// As it was drawn in a stored picture or checkpoint, from the plain attributes alone: flam3h_hsv is not applied,
    /// no program is inferred, and a misspelt name gets a warning instead of a refusal.
    drawn,
    /// As flam3 reads it, ignoring cam_zoom, flam3h_hsv, Fractorium's loop rules and a final xform's `enabled`.
    flam3,
    /// As JWildfire reads the flame in a variation's text, whichever program wrote it. Only its xforms are drawn.
    sub_flame
};

enum class FileForm {
    text,
    repaired_text, ///< Text that a forum, a mail or a word processor had damaged.
    container      ///< An archive or a picture, which would be ruined if flames were saved over it.
};

/// The flame in a variation's text parameter, read as JWildfire's. Errors name `where`, the place of that parameter.
/// `depth` counts the flames that hold this one. Its unsupported() covers its own sub-flames too.
Flame read_sub_flame(std::string_view xml, const Location& where, int depth = 1);

/// The bytes of a file that FlameFile::parse() needs, which in a very large picture are only the first.
std::string read_flame_file(const std::filesystem::path& path);

/// The index of a name, matched exactly or else in any case. Throws InputError if several match.
std::optional<std::size_t> find_flame_name(std::span<const std::string_view> names, std::string_view wanted,
                                           const Location& file);

/// The flames of one file. Opening only finds them, so a fault in one does not hide the others.
/// Copies are cheap, and any thread may use one.
class FlameFile {
public:
    /// Takes XML, an archive of it, or a picture that carries its flame. Throws InputError if there is no flame in it.
    static FlameFile open(const std::filesystem::path& path);
    /// Takes the bytes of a file that open() would take. `name` stands for the file in messages.
    static FlameFile parse(std::string_view bytes, const std::string& name);

    /// The number of flames, which is at least 1.
    std::size_t size() const;
    FileForm form() const;
    /// A flame's name; empty if it has none.
    const std::string& name(std::size_t index) const;
    /// Reads one flame; that of a picture is read as drawn. Throws InputError with the file, line and cause.
    Flame flame(std::size_t index, ReadAs reading = ReadAs::written) const;
    /// The index that a number from 0 or a name stands for. Throws InputError unless it means exactly one flame.
    std::size_t find(std::string_view index_or_name) const;

    /// One flame's element as the file spells it, in UTF-8.
    std::string_view xml(std::size_t index) const;
    /// The bytes of this file with the flames at these indices replaced. Only the attributes and elements that differ
    /// are rewritten. For FileForm::text, every other byte stays as it is.
    std::string with_flames(const std::map<std::size_t, Flame>& flames) const;
    /// The bytes of this file with other flames in it, each given by a file and an index. A comment before one of this
    /// file's flames moves with that flame, and all other text between flames is kept.
    std::string rearranged(std::span<const std::pair<FlameFile, std::size_t>> flames) const;

    /// Whether both are copies of one reading of a file.
    bool operator==(const FlameFile&) const = default;

private:
    struct Contents;
    explicit FlameFile(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

    std::shared_ptr<const Contents> contents_;
};

} // namespace kiln
