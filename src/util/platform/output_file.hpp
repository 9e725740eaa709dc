#pragma once

#include "util/kernel/portable.hpp"
#include "util/platform/temporary_file.hpp"

#include <string_view>

namespace kiln {

/// Returns the ordinary file that writing to `path` makes or replaces, with links followed. Returns nothing for a
/// stream (a device, a pipe or a descriptor such as /dev/stdout). Throws Error for a folder or a write-protected file.
std::optional<std::filesystem::path> file_to_replace(const std::filesystem::path& path);

/// A file that is written in pieces. They go to a temporary file, which commit() puts in the target's place. A stream
/// is written directly. Every failure is an Error that names the target.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);

    void append(std::string_view bytes);

    /// Writes at a position in the file. Throws for a stream, which cannot seek.
    void write_at(u64 offset, std::string_view bytes);

    /// Waits until the bytes would survive a power cut. A later commit() then makes the file's name as durable.
    void sync();

    /// The file or stream that takes the bytes until commit(), so that another program can write them.
    const OpenFile& file() const { return temporary_ ? temporary_->file() : *stream_; }

    void commit();

private:
    int descriptor() const { return file().descriptor(); }

    std::filesystem::path path_, target_;
    std::optional<TemporaryFile> temporary_;
    std::optional<OpenFile> stream_;
    bool is_synced_ = false;
};

} // namespace kiln
