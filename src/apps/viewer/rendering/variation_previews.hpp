#pragma once

#include "apps/viewer/rendering/thumbnails.hpp"

namespace kiln::viewer {

/// A rough picture of the whole of a flame, from a few thousand points. They are found on the host, so that no
/// variation sets off the compiling of a kernel. The picture is black if the flame cannot be drawn.
Image sketch_of(const Flame& flame, Look look, Size size);

/// Sketches of the flames that the variations in a list would give, made in the background as their rows come into
/// view.
class VariationPreviews {
public:
    explicit VariationPreviews(UiQueue& queue) : worker_(queue) {}

    void clear();
    /// Returns null until the sketch is ready. A call starts it only if no other is being made, so call this on every
    /// frame. `make_flame` runs on another thread.
    std::shared_ptr<const Thumbnail> get(const std::string& name, const std::function<Flame()>& make_flame, Look look,
                                         Size size);

private:
    std::map<std::string, std::shared_ptr<const Thumbnail>> ready_;
    u64 clearings_ = 0;
    Worker worker_;
};

} // namespace kiln::viewer
