#pragma once
// Video, encoded by the program ffmpeg.

#include "image/image.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

namespace kiln {

struct VideoOptions {
    double frames_per_second = 30;
    std::optional<int> crf; ///< The encoder's constant rate factor: lower is better and larger. A GIF has none.
};

/// The endings of videos' names, as a phrase for messages. A GIF or a WebP plays in an endless loop.
inline constexpr std::string_view video_endings = ".mp4, .mov, .mkv, .webm, .gif or .webp";

/// Whether the name has one of those endings.
bool names_video(const std::filesystem::path& path);

/// Throws Error unless the path names a video and can be written, and ffmpeg is installed. Returns a notice for the
/// user if ffmpeg lacks the usual encoder and will use another; otherwise it returns an empty text.
std::string check_video_path(const std::filesystem::path& path);

/// Writes a video. The file appears when it is finished, and an existing one survives a failure. An odd width or height
/// grows by one pixel, except in a GIF or a WebP. Every failure, a missing ffmpeg included, is an Error that names the
/// file. A stop ends any wait for ffmpeg.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& path, int width, int height, const VideoOptions& options = {},
                std::stop_token stop = {});
    ~VideoWriter();

    /// Appends a whole frame, or the next strip of one, at 8 bits. It ignores alpha, and waits while ffmpeg is behind.
    void append(const Image& strip);

    /// Completes the file. After a stop, it returns false and writes no file.
    bool finish();

private:
    struct Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace kiln
