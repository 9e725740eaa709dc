#pragma once

#include "base/open_file.hpp"
#include "base/portable.hpp"

#include <optional>
#include <string_view>

namespace kiln {

/// write_file() in pieces. They go to a new file beside the target, which is removed unless commit() puts it in the
/// target's place. Every failure is an Error that names the target.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    ~OutputFile();

    void append(std::string_view bytes);

    /// Fails on a pipe.
    void write_at(u64 offset, std::string_view bytes);

    /// Returns when the bytes would survive a power cut.
    void sync();

    /// Where the bytes go until commit(), for another program to write them.
    const std::filesystem::path& place() const { return temporary_.empty() ? path_ : temporary_; }

    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path target_, temporary_; ///< Empty for a device or a pipe, which is written directly.
    std::optional<OpenFile> file_;
};

} // namespace kiln
