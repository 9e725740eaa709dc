#pragma once

#include "accumulation/host/histogram.hpp"
#include "render/picture.hpp"

#include <stop_token>

namespace kiln {

class Device;
class Movie;
class Ranks;
struct PictureStrip;
struct RenderControl;
struct RenderJob;
struct RenderReport;

/// A histogram in the memory of the device that made it: the format's channels for each cell, as 64-bit integers.
struct DeviceHistogram {
    HistogramFormat format;
    DeviceBytes totals;
};

/// Hears why one of many flames has no picture, with its index.
using FailureCallback = std::function<void(std::size_t, const std::exception&)>;

/// Renders whole pictures on one device, whose memory serves one picture after another. A picture does not depend on
/// its strips, ranks or interruptions. Several renderers can exist, and each is used by one thread at a time.
class Renderer {
public:
    /// Opens a device. Throws Error if CUDA is asked for and cannot be used.
    explicit Renderer(const DeviceOptions& options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    Backend backend() const;
    std::string device_name() const;
    /// Why the CPU renders although the back end was automatic; otherwise empty.
    std::string notice() const;

    /// Returns nothing if `stop` cancelled the render. For a flame that came from one of Kiln's pictures, the picture's
    /// seed, look, jitter and precision apply where the options have their defaults.
    std::optional<Picture> render(const Flame& flame, const RenderOptions& options = {},
                                  const ProgressCallback& progress = {}, const std::stop_token& stop = {});
    /// Renders one frame of a movie, with its motion blur.
    std::optional<Picture> render(const Movie& movie, std::int64_t frame, const ProgressCallback& progress = {},
                                  const std::stop_token& stop = {});

    /// Gives each flame the picture that render() would, but keeps the device busy: a GPU renders small pictures side
    /// by side. A flame that fails has no picture if `failed` is given, and otherwise its Error is thrown. After a
    /// stop, the rest have none.
    std::vector<std::optional<Picture>> render_many(std::span<const Flame> flames, const RenderOptions& options = {},
                                                    const ProgressCallback& progress = {},
                                                    const std::stop_token& stop = {},
                                                    const FailureCallback& failed = {});

    /// A copy of the histogram of the last render's last pass. Throws Error unless that render finished, in one strip.
    Histogram histogram() const;
    /// The same copy, without leaving the device.
    DeviceHistogram device_histogram() const;

    // The members below take types that are not installed, and are for Kiln's own programs.

    /// Renders on a device that outlives the renderer, alone or together with other ranks.
    explicit Renderer(Device& device);
    Renderer(Device& device, const Ranks& ranks);

    Device& device() const;
    const Ranks& ranks() const;

    /// Gathers the strips into a picture in memory.
    std::optional<Picture> render(const RenderJob& job, const ProgressCallback& progress = {},
                                  const std::stop_token& stop = {});

    /// Hands the picture to the sink a strip at a time; without a sink, only the checkpoint is made. If the last save
    /// fails, the sink still gets the whole picture, and the save's Error is thrown afterwards.
    /// Every rank must make the same call, and only the leader's sink and control hear anything. A stop on any rank
    /// stops all, and a rank that throws must end the MPI job.
    RenderReport render_strips(const RenderJob& job, const std::function<void(PictureStrip)>& sink,
                               const RenderControl& control);

private:
    std::optional<Picture> render_picture(const RenderJob& job, Flame flame, const RenderOptions& options,
                                          const ProgressCallback& progress, const std::stop_token& stop);

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace kiln
