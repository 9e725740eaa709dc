#include "image/video.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace kiln {
namespace {

struct Container {
    std::string_view ending, muxer;
};

constexpr std::array containers = {Container{".mp4", "mp4"}, Container{".mov", "mov"}, Container{".mkv", "matroska"},
                                   Container{".webm", "webm"}};

const Container* container_of(const std::filesystem::path& path) {
    const auto found = std::ranges::find(containers, lower_case(path.extension().native()), &Container::ending);
    return found == containers.end() ? nullptr : &*found;
}

std::vector<std::string> ffmpeg_arguments(const Container& container, int width, int height,
                                          const VideoOptions& options, const std::filesystem::path& output) {
    std::vector<std::string> arguments;
    const auto add = [&](std::initializer_list<std::string_view> more) {
        arguments.insert(arguments.end(), more.begin(), more.end());
    };
    add({"ffmpeg", "-loglevel", "error", "-xerror", "-y", "-f", "rawvideo", "-pixel_format", "rgb0"});
    add({"-video_size", fmt::format("{}x{}", width, height)});
    add({"-framerate", fmt::format("{}", options.frames_per_second), "-i", "pipe:0"});

    // Players want colour at half resolution, which needs even sides.
    const int right = width % 2, bottom = height % 2;
    const std::string even =
        right + bottom == 0
            ? ""
            : fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
    // Left alone, ffmpeg converts by the matrix for old television and does not say so, and players guess the other.
    add({"-vf", even + "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p"});
    add({"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1", "-color_range", "tv"});

    constexpr int vp9_crf = 24, h264_crf = 16;
    const bool is_webm = container.muxer == "webm";
    add({"-c:v", is_webm ? "libvpx-vp9" : "libx264"});
    add({"-crf", std::to_string(options.crf.value_or(is_webm ? vp9_crf : h264_crf))});
    if (is_webm) add({"-b:v", "0", "-row-mt", "1", "-cpu-used", "4"});
    if (container.muxer == "mp4" || container.muxer == "mov") add({"-movflags", "+faststart"});
    // With the prefix, no name can be taken for an option or a protocol.
    add({"-f", container.muxer, "file:" + output.native()});
    return arguments;
}

/// Closes a file descriptor.
struct Descriptor {
    int number = -1;

    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }
    void close() {
        if (number >= 0) ::close(std::exchange(number, -1));
    }
};

} // namespace

struct VideoWriter::Encoder {
    std::filesystem::path path;
    int width, height;
    OutputFile file{path};
    Descriptor frames, messages;
    pid_t process = 0;

    Encoder(std::filesystem::path name, int columns, int rows) : path(std::move(name)), width(columns), height(rows) {}
    ~Encoder() {
        if (process == 0) return;
        ::kill(process, SIGKILL);
        wait();
    }

    [[noreturn]] void fail(std::string_view cause) const { throw Error("cannot write {}: {}", path.string(), cause); }

    void start(std::vector<std::string> arguments) {
        // Unlike a pipe, a socket can be written without a SIGPIPE if the reader has gone.
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail(std::strerror(errno));
        Descriptor its_end;
        frames.number = ends[0];
        its_end.number = ends[1];
        // A file never fills up, so ffmpeg cannot stall on what it has to say.
        if ((messages.number = ::memfd_create("ffmpeg", MFD_CLOEXEC)) < 0) fail(std::strerror(errno));

        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_adddup2(&streams, its_end.number, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&streams, messages.number, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&streams, messages.number, STDERR_FILENO);
        std::vector<char*> pointers(arguments.size() + 1);
        std::ranges::transform(arguments, pointers.begin(), [](std::string& argument) { return argument.data(); });
        pid_t started = 0;
        const int failure = ::posix_spawnp(&started, pointers[0], &streams, nullptr, pointers.data(), environ);
        posix_spawn_file_actions_destroy(&streams);
        if (failure == ENOENT)
            fail("video needs the program ffmpeg, which is not on PATH; install it, or write pictures");
        if (failure != 0) fail(fmt::format("cannot run ffmpeg: {}", std::strerror(failure)));
        process = started;
    }

    int wait() {
        frames.close();
        int status = 0;
        if (process != 0) TEMP_FAILURE_RETRY(::waitpid(process, &status, 0));
        process = 0;
        return status;
    }

    [[noreturn]] void report_failure(int status) const {
        std::array<char, 1000> first{};
        const ssize_t length = ::pread(messages.number, first.data(), first.size(), 0);
        const std::string_view said = trimmed({first.data(), std::size_t(std::max(length, ssize_t(0)))});
        const std::string how = WIFSIGNALED(status) ? fmt::format("was ended by signal {}", WTERMSIG(status))
                                : status != 0       ? fmt::format("failed with status {}", WEXITSTATUS(status))
                                                    : "ended without making the whole video";
        fail(fmt::format("ffmpeg {}{}{}", how, said.empty() ? "" : ": ", said));
    }
};

bool names_video(const std::filesystem::path& path) { return container_of(path) != nullptr; }

void check_video_path(const std::filesystem::path& path) {
    if (!names_video(path))
        throw Error("cannot write {}: a video's name must end in .mp4, .mov, .mkv or .webm", path.string());
    check_writable(path);
}

VideoWriter::VideoWriter(const std::filesystem::path& path, int width, int height, const VideoOptions& options) {
    check_video_path(path);
    encoder_ = std::make_unique<Encoder>(path, width, height);
    encoder_->start(ffmpeg_arguments(*container_of(path), width, height, options, encoder_->file.place()));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::append(const Image& frame) {
    if (frame.width != encoder_->width || frame.height != encoder_->height || frame.depth != Depth::eight)
        encoder_->fail(fmt::format("its frames must all be {}x{}, at 8 bits", encoder_->width, encoder_->height));
    for (std::size_t done = 0; done < frame.rgba.size();) {
        const ssize_t sent = TEMP_FAILURE_RETRY(
            ::send(encoder_->frames.number, &frame.rgba[done], frame.rgba.size() - done, MSG_NOSIGNAL));
        if (sent < 0) encoder_->report_failure(encoder_->wait());
        done += std::size_t(sent);
    }
}

void VideoWriter::finish() {
    const int status = encoder_->wait();
    std::error_code not_a_file;
    if (status != 0 || std::filesystem::file_size(encoder_->file.place(), not_a_file) == 0)
        encoder_->report_failure(status);
    encoder_->file.commit();
}

} // namespace kiln
