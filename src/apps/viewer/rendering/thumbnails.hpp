#pragma once

#include "apps/viewer/document/document.hpp"
#include "apps/viewer/rendering/device_failover.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "render/renderer.hpp"

#include <map>

namespace kiln::viewer {

struct Thumbnail {
    std::shared_ptr<const Flame> flame; ///< The flame that is shown; null for an unedited flame of the document.
    Image image;
    std::string error;   ///< Why the image is empty, if it is.
    std::string caption; ///< How a bred flame came about.
};

/// Renders small pictures one at a time, with shortcuts that keep them from delaying the live picture.
/// Any thread may call it.
class ThumbnailRenderer {
public:
    struct Detail {
        Size size;
        double quality = 1;
    };

    explicit ThumbnailRenderer(DeviceFailover& devices) : devices_(devices) {}

    /// Renders the flame's whole frame, in the detail for the current device. Returns an empty image if it is stopped.
    Image render(const Flame& flame, Look look, const Detail& on_gpu, const Detail& on_cpu,
                 const std::stop_token& stop);

private:
    DeviceFailover& devices_;
    std::mutex mutex_;
    std::optional<Renderer> renderer_;
};

/// The thumbnails of documents' flames, rendered in the background as they come into view.
class ThumbnailCache {
public:
    ThumbnailCache(ThumbnailRenderer& renderer, UiQueue& queue) : renderer_(renderer), worker_(queue) {}
    ~ThumbnailCache() { stop_.request_stop(); }

    void clear();

    /// Returns null until the thumbnail is ready. A call starts it only if no other is being rendered, so call this on
    /// every frame. With `follow_edits`, an edited flame is rendered again, and its old thumbnail serves meanwhile.
    std::shared_ptr<const Thumbnail> get(const Document& document, std::size_t index, Size size,
                                         Look look = Look::automatic, bool follow_edits = true);
    bool busy() const { return worker_.busy(); }

private:
    struct Entry {
        std::shared_ptr<const Thumbnail> thumbnail;
        u64 last_use = 0;
    };

    ThumbnailRenderer& renderer_;
    std::map<FlameId, Entry> ready_;
    u64 uses_ = 0;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
