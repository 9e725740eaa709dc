#pragma once
// Saving flames into a file without losing anything that it held.

#include "flame/io/pack_flame.hpp"

#include <optional>

namespace kiln {

/// The flames of one file, to edit, rearrange and save. A flame is read only when it is asked for.
class Pack {
public:
    /// A pack without flames or a file.
    Pack() = default;
    /// Takes what Flame::load() does. Throws Error if the file holds no flame.
    static Pack open(const std::filesystem::path& path);
    static Pack parse(std::string_view bytes);

    std::vector<PackFlame> flames;

    /// The file that the pack was opened from or last saved to; empty if there is none.
    const std::filesystem::path& path() const { return path_; }
    /// The index that a flame's name stands for. Throws Error unless exactly one flame has that name.
    std::size_t find(std::string_view name) const;

    /// Writes the pack, by default into its own file. Text that was not edited keeps its bytes, and the previous file
    /// stays under its name followed by `~`. Unless `overwrite` is set, this throws WouldReplace for any file but the
    /// pack's own, and for that one if another program has changed it. A picture or an archive is never replaced.
    void save(const std::filesystem::path& file = {}, bool overwrite = false);

private:
    void take(const FlameFile& file, const std::filesystem::path& path, std::string_view bytes);

    std::optional<FlameFile> file_;
    std::filesystem::path path_;
    std::size_t fingerprint_ = 0; ///< A hash of the bytes that the file had.
};

/// Writes `text`, which holds `flames`, and keeps any previous file under its name followed by `~`. Throws Error and
/// changes nothing if the path is not that of a text file, or if the text could not be opened again.
FlameFile write_pack(const std::filesystem::path& path, std::string_view text, std::span<const PackFlame> flames);

} // namespace kiln
