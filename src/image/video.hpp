#pragma once
// Video, encoded by the program ffmpeg.

#include "image/image.hpp"

#include <filesystem>
#include <memory>
#include <optional>

namespace kiln {

struct VideoOptions {
    double frames_per_second = 30;
    std::optional<int> crf; ///< The encoder's constant rate factor: lower is better and larger.
};

/// Whether the name ends in .mp4, .mov, .mkv or .webm.
bool names_video(const std::filesystem::path& path);

/// Throws Error unless it does, and the place can be written.
void check_video_path(const std::filesystem::path& path);

/// The file appears when it is finished; an existing one survives a failure. An odd width or height grows by one
/// pixel. Every failure, a missing ffmpeg included, is an Error that names the file.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& path, int width, int height, const VideoOptions& options = {});
    ~VideoWriter();

    /// Takes 8-bit frames and ignores their alpha. Waits while the encoder is behind.
    void append(const Image& frame);
    void finish();

private:
    struct Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace kiln
