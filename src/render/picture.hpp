#pragma once

#include "backends/statistics.hpp"
#include "render/device_bytes.hpp"
#include "render/interface/options.hpp"

#include <mutex>
#include <span>

namespace kiln {

/// A finished render in memory. It never changes, so copies are cheap and any thread may use one.
class Picture {
public:
    int width() const { return data_->image.width; }
    int height() const { return data_->image.height; }
    Depth depth() const { return data_->image.depth; }
    /// Red, green, blue and alpha, top row first. A channel is one byte at Depth::eight, and else two in host order.
    std::span<const std::uint8_t> bytes() const { return image().rgba; }
    const Image& image() const;
    const Statistics& statistics() const { return data_->statistics; }
    const std::vector<std::string>& warnings() const { return data_->warnings; }

    /// The GPU that rendered the picture with RenderOptions::on_device; empty for any other picture.
    std::optional<int> gpu() const;
    /// The same bytes in that GPU's memory. They were left there unless the picture took several strips, or a sixteenth
    /// of that memory held earlier results; then they are copied back. Throws Error unless there is a gpu().
    DeviceBytes device_bytes() const;

    /// Writes the format that the name's ending asks for. An existing file survives a failure.
    void save(const std::filesystem::path& file, Metadata metadata = Metadata::flame) const;
    /// The bytes that save() would write to a file with this ending, such as ".png".
    std::string encoded(const std::string& ending, Metadata metadata = Metadata::flame) const;

    /// For Kiln's own code.
    struct Data {
        Flame flame; ///< With the quality that was reached.
        RenderOptions options;
        Statistics statistics;
        std::vector<std::string> warnings;
        std::shared_ptr<SharedDevice> gpu;
        std::optional<DeviceBytes> on_gpu;
        /// If there are bytes on the GPU, the image gets its own only when they are first read.
        mutable Image image;
        mutable std::mutex reading;
    };
    explicit Picture(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

private:
    std::shared_ptr<const Data> data_;
};

} // namespace kiln
