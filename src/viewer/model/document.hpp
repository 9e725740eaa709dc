#pragma once

#include "engine/look.hpp"
#include "flame/read.hpp"

namespace kiln::viewer {

/// What the command line sets for every flame that is opened.
struct Overrides {
    std::optional<Look> look;
    std::optional<Randomness> randomness;
};

/// A file of flames, and the one of them that is on show. Flames are never changed in place, so any thread may keep
/// one, and a copy of a document is cheap.
class Document {
public:
    /// Shows the flame `wanted` or, if that has a fault, the next good one. Throws InputError if there is none.
    Document(FlameFile file, std::string title, std::filesystem::path path, const Overrides& overrides,
             std::size_t wanted = 0);

    /// `which` is a name or a number; empty for the first.
    static Document examples(const Overrides& overrides, const std::string& which = {});

    /// Throws InputError and changes nothing if that flame has a fault.
    void select(std::size_t index);

    template <class Edit> void edit(const Edit& change) {
        auto changed = std::make_shared<Flame>(*flame_);
        change(*changed);
        flame_ = std::move(changed);
    }

    const std::string& title() const { return title_; }
    /// Empty for the examples and for pasted text.
    const std::filesystem::path& path() const { return path_; }
    std::size_t size() const { return file_.size(); }
    std::size_t index() const { return index_; }
    /// Never empty.
    std::string name(std::size_t index) const;

    const std::shared_ptr<const Flame>& flame() const { return flame_; }
    /// As it was before any edit.
    const Flame& saved() const { return *saved_; }
    Look look() const { return look_of_flame(*flame_); }
    /// Why the flame that was wanted is not the one first shown; empty if it is.
    const std::string& passed_over() const { return passed_over_; }

    /// Any of the file's flames, ready to render under look_of_flame(). Throws InputError.
    Flame read(std::size_t index) const;
    Look look_of_flame(const Flame& flame) const;

private:
    FlameFile file_;
    std::string title_;
    std::filesystem::path path_;
    Overrides overrides_;
    std::size_t index_ = 0;
    std::shared_ptr<const Flame> saved_, flame_;
    std::string passed_over_;
};

/// Says what Kiln leaves out of this flame's picture; empty if nothing.
std::string unsupported_warning(const Flame& flame);

/// Notices that a file has been written or replaced.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(std::filesystem::path path) : path_(std::move(path)), seen_(stamp()), taken_(seen_) {}

    const std::filesystem::path& path() const { return path_; }
    /// True once for each change, on the second call that finds it, so that a file being written is left alone.
    bool changed();

private:
    using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    Stamp stamp() const;

    std::filesystem::path path_;
    Stamp seen_, taken_;
};

} // namespace kiln::viewer
