#pragma once

#include "backends/statistics.hpp"
#include "render/interface/options.hpp"

#include <memory>
#include <span>

namespace kiln {

/// A finished render in memory. It never changes, so copies are cheap and any thread may use one.
class Picture {
public:
    int width() const { return image().width; }
    int height() const { return image().height; }
    Depth depth() const { return image().depth; }
    /// Red, green, blue and alpha, top row first. A channel is one byte at Depth::eight, and else two in host order.
    std::span<const std::uint8_t> bytes() const { return image().rgba; }
    const Image& image() const { return data_->image; }
    const Statistics& statistics() const { return data_->statistics; }
    const std::vector<std::string>& warnings() const { return data_->warnings; }

    /// Writes the format that the name's ending asks for. An existing file survives a failure.
    void save(const std::filesystem::path& file, Metadata metadata = Metadata::flame) const;

private:
    friend class Renderer;
    struct Data {
        Image image;
        Statistics statistics;
        std::vector<std::string> warnings;
        Flame flame; ///< With the quality that was reached.
        RenderOptions options;
    };
    explicit Picture(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

    std::shared_ptr<const Data> data_;
};

} // namespace kiln
