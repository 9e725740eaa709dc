#pragma once
// Unpacks the archives in which flame packs are shared: zip, gzip and tar.

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

struct ArchivedFile {
    std::string name; ///< The name for messages: the archive's, then the file's path inside it.
    std::string bytes;
};

bool is_archive(std::string_view bytes);

/// The files in the archive's own order, without a zip's pictures and videos. Nothing is written to disk.
/// Throws InputError for a damaged or encrypted archive, and for one past the limits.
std::vector<ArchivedFile> unpack(std::string_view bytes, const std::string& name);

} // namespace kiln
