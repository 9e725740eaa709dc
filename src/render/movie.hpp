#pragma once
// From flames as they were read, and what the caller asks for, to the frames of an animation.

#include "render/renderer.hpp"

namespace kiln {

class Animation;

enum class MovieKind {
    keyframes, ///< Each flame stands at its `time`.
    loop,      ///< The first flame turns through a seamless loop.
    sequence,  ///< Each flame loops and then blends into the next.
    curves,    ///< The first flame follows its own motion curves, which JWildfire's files have.
};

constexpr bool is_of_one_flame(MovieKind kind) { return kind == MovieKind::loop || kind == MovieKind::curves; }

/// What is unset comes from the flames.
struct MovieOptions {
    MovieKind kind = MovieKind::keyframes;
    /// Frames in one turn of a loop, and in one blend of a sequence, where the default is 160; or of all the curves.
    std::optional<int> length{};
    std::optional<int> loops{}; ///< Turns of each flame in a sequence; 1 by default.
    std::optional<double> stagger{};
    std::optional<int> time_samples{}; ///< The instants that motion blur takes in a frame; 1 turns it off.
    std::optional<double> shutter{};   ///< How long the blur lasts, in frames.
    std::optional<TemporalFilter> time_filter{};
    /// Of a video, and for flames that give their timing in seconds. 0 stands for the first flame's rate, or else 30.
    double frames_per_second = 0;

    bool operator==(const MovieOptions&) const = default;
};

/// An animation, and the options that its frames are rendered with. Any number of threads may read one.
class Movie {
public:
    /// All flames get the first one's look and size. Throws Error if a flame cannot be rendered or an option is bad.
    explicit Movie(std::vector<Flame> flames, const MovieOptions& timing = {}, const RenderOptions& asked = {});

    std::int64_t first_frame() const;
    /// One past the last frame.
    std::int64_t end_frame() const;
    /// The flame that a frame shows, with the credit of the last flame that the movie has passed.
    Flame flame(std::int64_t frame) const;
    const std::vector<Warning>& warnings() const { return warnings_; }
    /// The options that the movie was made with, with the frames per second resolved.
    const MovieOptions& timing() const { return timing_; }

    /// Renders every frame into a .mp4, .mov, .mkv, .webm, .gif or .webp file, through ffmpeg. Returns false, with no
    /// file written, if `stop` cancelled it.
    bool save_video(Renderer& renderer, const std::filesystem::path& file, const ProgressCallback& progress = {},
                    const std::stop_token& stop = {}) const;

    // The members below are for Kiln's own programs.

    const Animation& animation() const { return *animation_; }
    /// What every frame is rendered with. The look is resolved, and the size and the quality are in the flames.
    RenderOptions options;
    RenderOptions options_of(std::int64_t frame) const;
    /// A frame's job, with its motion blur. It does not depend on which other frames are rendered.
    RenderJob job(std::int64_t frame) const;

private:
    MovieOptions timing_;
    std::shared_ptr<const Animation> animation_;
    std::vector<std::vector<Attribute>> credits_; ///< Each flame's attributes that name its artist and licence.
    std::vector<Warning> warnings_;
};

} // namespace kiln
