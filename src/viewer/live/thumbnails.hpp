#pragma once

#include "render/studio.hpp"
#include "viewer/live/worker.hpp"
#include "viewer/model/document.hpp"

#include <map>

namespace kiln::viewer {

struct Thumbnail {
    Image image;                         ///< Empty if the flame has a fault,
    std::string error;                   ///< which this names.
    std::shared_ptr<const Flame> edited; ///< What the document gave for it.
};

/// Like fitted_flame(), without what only slows a small picture.
Flame thumbnail_flame(const Flame& flame, Look look, int width, int height, double quality);

/// Fits a thumbnail's orbits to the device, so that it never holds up the main picture, and says how to render it.
RenderSettings hurry_thumbnail(Flame& small, Look look, Backend backend);

/// Small pictures of a document's flames, rendered in the background as they come into view.
class Thumbnails {
public:
    Thumbnails(Device& device, std::function<void()> wake) : device_(device), worker_(std::move(wake)) {}
    ~Thumbnails() { stop_.request_stop(); }

    /// Forgets them all, for another document.
    void clear();

    /// Null until it is ready. Asking starts it if nothing else is under way, so ask every frame for those in view.
    /// With `follow_edits`, one whose flame has been edited is made again, and the old one serves meanwhile.
    std::shared_ptr<const Thumbnail> get(const Document& document, std::size_t index, int width, int height,
                                         bool follow_edits = true);
    void deliver() { worker_.deliver(); }
    bool busy() const { return worker_.busy(); }

private:
    void keep(std::size_t index, Thumbnail thumbnail);

    Device& device_;
    std::unique_ptr<Studio> studio_; ///< The worker's.
    std::map<std::size_t, std::shared_ptr<const Thumbnail>> ready_;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
