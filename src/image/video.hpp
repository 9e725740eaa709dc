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
    std::optional<int> crf; ///< The encoder's constant rate factor: lower is better and larger.
};

/// Whether the name ends in .mp4, .mov, .mkv or .webm.
bool names_video(const std::filesystem::path& path);

/// Throws Error unless it does, the place can be written and ffmpeg is installed. Returns a notice for the user if
/// ffmpeg lacks the usual encoder, so that another will serve; otherwise an empty text.
std::string check_video_path(const std::filesystem::path& path);

/// The file appears when it is finished; an existing one survives a failure. An odd width or height grows by one
/// pixel. Every failure, a missing ffmpeg included, is an Error that names the file. A stop ends any wait for ffmpeg.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& path, int width, int height, const VideoOptions& options = {},
                std::stop_token stop = {});
    ~VideoWriter();

    /// Takes 8-bit frames and ignores their alpha. Waits while the encoder is behind.
    void append(const Image& frame);

    /// False, with no file written, after a stop.
    bool finish();

private:
    struct Encoder;
    std::unique_ptr<Encoder> encoder_;
};

} // namespace kiln
