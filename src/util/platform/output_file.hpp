#pragma once

#include "util/kernel/portable.hpp"
#include "util/platform/temporary_file.hpp"

#include <string_view>

namespace kiln {

/// The ordinary file that writing to `path` makes or replaces, with links followed. Nothing for a stream: a device, a
/// pipe or a descriptor such as /dev/stdout. Throws Error for a folder or a write-protected file.
std::optional<std::filesystem::path> file_to_replace(const std::filesystem::path& path);

/// write_file() in pieces. They go to a temporary file, which commit() puts in the target's place; a stream is written
/// directly. Every failure is an Error that names the target.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);

    void append(std::string_view bytes);

    /// Fails on a stream.
    void write_at(u64 offset, std::string_view bytes);

    /// Returns when the bytes would survive a power cut. After it, commit() does the same for the file's name.
    void sync();

    /// Where the bytes go until commit(), for another program to write them.
    int descriptor() const { return temporary_ ? temporary_->descriptor() : stream_->descriptor(); }

    void commit();

private:
    std::filesystem::path path_, target_;
    std::optional<TemporaryFile> temporary_;
    std::optional<OpenFile> stream_;
    bool is_synced_ = false;
};

} // namespace kiln
