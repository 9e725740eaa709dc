#include "image/video.hpp"

#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/platform/subprocess.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace kiln {
namespace {

struct Container {
    std::string_view ending, muxer;
};

constexpr std::array containers = {Container{".mp4", "mp4"},   Container{".mov", "mov"}, Container{".mkv", "matroska"},
                                   Container{".webm", "webm"}, Container{".gif", "gif"}, Container{".webp", "webp"}};

const Container* container_of(const std::filesystem::path& path) {
    const auto found = std::ranges::find(containers, lower_case(path.extension().native()), &Container::ending);
    return found == containers.end() ? nullptr : &*found;
}

/// Returns a container's encoders, the best first. Builds of ffmpeg that avoid patents or the GPL lack libx264.
std::vector<std::string_view> codecs_for(const Container& container) {
    if (container.muxer == "webm") return {"libvpx-vp9"};
    if (container.muxer == "gif") return {"gif"};
    // Unlike libwebp_anim, this encoder does not keep the frames in memory until the end.
    if (container.muxer == "webp") return {"libwebp"};
    return {"libx264", "libopenh264", "mpeg4"};
}

std::string_view choose_codec(const std::filesystem::path& path, const std::stop_token& stop) {
    const Container* container = container_of(path);
    if (!container) throw make_error("cannot write {}: a video's name must end in {}", path.string(), video_endings);
    const ProcessResult listing = run_command({{"ffmpeg", "-hide_banner", "-encoders"}}, stop);
    if (!listing.found)
        throw make_error(
            "cannot write {}: video needs the program ffmpeg, which is not on PATH; install it, or write pictures",
            path.string());
    const auto lists = [&](std::string_view word) {
        return listing.output.find(fmt::format(" {} ", word)) != std::string::npos;
    };
    const std::vector<std::string_view> codecs = codecs_for(*container);
    if (const auto found = std::ranges::find_if(codecs, lists); found != codecs.end()) return *found;
    // If ffmpeg printed no list, something else is wrong with it, which it will report when it is asked to encode.
    if (!listing.output.starts_with("Encoders:")) return codecs.front();
    throw make_error(
        "cannot write {}: this ffmpeg was built without the encoder {}; choose another ending, or write pictures",
        path.string(), codecs.front());
}

/// An encoder without a constant rate factor (CRF) gets a quantiser or a bit rate. Adding 6 to the CRF halves the size.
std::vector<std::string> quality_arguments(std::string_view codec, int width, int height, const VideoOptions& options) {
    constexpr int vp9_crf = 24, h264_crf = 16;
    if (codec == "libvpx-vp9")
        return {"-crf", std::to_string(options.crf.value_or(vp9_crf)), "-b:v", "0", "-row-mt", "1", "-cpu-used", "4"};
    const int crf = options.crf.value_or(h264_crf);
    if (codec == "libx264") return {"-crf", std::to_string(crf)};
    const double loss = std::exp2((crf - h264_crf) / 6.0);
    if (codec == "mpeg4") return {"-q:v", fmt::format("{:.1f}", std::clamp(2 * loss, 1.0, 31.0))};
    const double bits_a_second = 0.8 / loss * width * height * options.frames_per_second;
    return {"-b:v", std::to_string(i64(std::clamp(bits_a_second, 1e5, 2e8)))};
}

using Arguments = std::vector<std::string>;

void add(Arguments& arguments, const Arguments& more) { arguments.insert(arguments.end(), more.begin(), more.end()); }

Arguments gif_arguments(const VideoOptions& options) {
    // A GIF counts in hundredths of a second, and browsers slow a frame down that lasts less than two.
    const std::string rate = options.frames_per_second > 50 ? "fps=50:eof_action=pass," : "";
    // Each frame gets the 256 colours that suit it. One palette for all frames would be coarser, and ffmpeg would
    // have to hold them all in memory until it had seen the last.
    return {"-vf",
            rate + "format=rgb24,split[frame][copy];[copy]palettegen=stats_mode=single:reserve_transparent=0[palette];"
                   "[frame][palette]paletteuse=new=1:dither=sierra2_4a",
            "-loop", "0"};
}

Arguments webp_arguments(const VideoOptions& options) {
    constexpr int usual_crf = 10;
    const int crf = options.crf.value_or(usual_crf);
    return {"-vf",       "format=rgb24,format=bgra", "-quality", std::to_string(100 - crf),
            "-lossless", crf == 0 ? "1" : "0",       "-loop",    "0"};
}

Arguments yuv_arguments(int width, int height) {
    // Players want colour at half resolution, which needs even sides.
    const int right = width % 2, bottom = height % 2;
    const std::string even =
        right + bottom == 0
            ? ""
            : fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
    // By default ffmpeg converts colours by BT.601 and leaves the video untagged, while players assume BT.709.
    // From version 7.1 on, ffmpeg takes the tags from the frames, and before that from the options.
    Arguments arguments{"-vf",
                        even + "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p,"
                               "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"};
    add(arguments,
        {"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"});
    return arguments;
}

Arguments ffmpeg_arguments(const Container& container, std::string_view codec, int width, int height,
                           const VideoOptions& options) {
    Arguments arguments{"ffmpeg", "-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgb0"};
    add(arguments, {"-video_size", fmt::format("{}x{}", width, height)});
    add(arguments, {"-framerate", fmt::format("{}", options.frames_per_second), "-i", "pipe:0"});
    add(arguments, {"-c:v", std::string(codec)});
    if (container.muxer == "gif") {
        add(arguments, gif_arguments(options));
    } else if (container.muxer == "webp") {
        add(arguments, webp_arguments(options));
    } else {
        add(arguments, yuv_arguments(width, height));
        add(arguments, quality_arguments(codec, width, height, options));
    }
    if (container.muxer == "mp4" || container.muxer == "mov") add(arguments, {"-movflags", "+faststart"});
    add(arguments, {"-f", std::string(container.muxer), "file:/dev/fd/3"});
    return arguments;
}

} // namespace

struct VideoWriter::Encoder {
    Encoder(std::filesystem::path file, int frame_width, std::stop_token token, std::vector<std::string> arguments)
        : path(std::move(file)), width(frame_width), stop(std::move(token)), output(path),
          ffmpeg({.arguments = std::move(arguments), .output = &output.file()}) {}

    std::filesystem::path path;
    int width;
    std::stop_token stop;
    OutputFile output;
    Subprocess ffmpeg;

    /// Ends ffmpeg's input and waits for it. Throws unless it was stopped, or has taken every frame and made a file.
    void end(bool took_every_frame) {
        const ProcessResult result = ffmpeg.wait(stop);
        if (stop.stop_requested() || (took_every_frame && result.status == 0 && output.file().size() != 0U)) return;
        const std::string_view said = trimmed(truncated(result.output, 1000));
        throw make_error("cannot write {}: ffmpeg {}{}{}", path.string(),
                         result.status != 0 ? fmt::format("failed with status {}", result.status)
                                            : "ended without making the whole video",
                         said.empty() ? "" : ": ", said);
    }
};

bool names_video(const std::filesystem::path& path) { return container_of(path) != nullptr; }

std::string check_video_path(const std::filesystem::path& path) {
    const std::string_view codec = choose_codec(path, {}), usual = codecs_for(*container_of(path)).front();
    check_writable(path);
    return codec == usual ? "" : fmt::format("this ffmpeg lacks {}, so the video is encoded with {}", usual, codec);
}

VideoWriter::VideoWriter(const std::filesystem::path& path, int width, int height, const VideoOptions& options,
                         std::stop_token stop) {
    const std::string_view codec = choose_codec(path, stop);
    encoder_ = std::make_unique<Encoder>(path, width, std::move(stop),
                                         ffmpeg_arguments(*container_of(path), codec, width, height, options));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::append(const Image& strip) {
    Encoder& encoder = *encoder_;
    if (strip.width != encoder.width || strip.depth != Depth::eight)
        throw make_error("cannot write {}: its frames must all be {} pixels wide, at 8 bits", encoder.path.string(),
                         encoder.width);
    if (!encoder.ffmpeg.write(std::as_bytes(std::span(strip.rgba)), encoder.stop)) encoder.end(false);
}

bool VideoWriter::finish() {
    encoder_->end(true);
    if (encoder_->stop.stop_requested()) return false;
    encoder_->output.commit();
    return true;
}

} // namespace kiln
