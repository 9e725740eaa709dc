#pragma once
// Rendered pictures as files, and what those carry beside their pixels.

#include "render/interface/report.hpp"

namespace kiln {

/// Suits the depth and the transparency to the file's format; `bits` a channel, if given, must be possible there.
/// Throws Error if the format cannot hold the picture or its flame, so call it before rendering.
void fit_to_file(RenderOptions& options, const std::filesystem::path& path, const Flame& flame,
                 std::optional<int> bits = {}, Metadata metadata = Metadata::flame);

/// A sink that writes a picture, with its flame at the quality that was reached. The file appears with the last strip;
/// until then, what was at the path stays as it is.
StripSink picture_file(std::filesystem::path path, Flame flame, RenderOptions options,
                       Metadata metadata = Metadata::flame);

/// False if the metadata in a picture's bytes says that it was drawn from another flame or with other options.
bool may_show(std::string_view file_bytes, const Flame& flame, const RenderOptions& options);

} // namespace kiln
