#pragma once

#include "apps/viewer/document/document.hpp"
#include "apps/viewer/rendering/render_device.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "render/job.hpp"

#include <map>

namespace kiln::viewer {

struct Thumbnail {
    Image image;                         ///< Empty if the flame has a fault,
    std::string error;                   ///< which this names.
    std::shared_ptr<const Flame> edited; ///< What the document gave for it.
};

/// Renders small pictures one at a time, in a way that never holds up the main picture. Any thread may call it.
class ThumbnailRenderer {
public:
    struct Detail {
        Size size;
        double quality = 1;
    };

    explicit ThumbnailRenderer(RenderDevice& device) : device_(device) {}

    /// The whole of the flame's frame, in the detail for the device that renders. Empty if it was stopped.
    Image render(const Flame& flame, Look look, const Detail& on_gpu, const Detail& on_cpu,
                 const std::stop_token& stop);

private:
    RenderDevice& device_;
    std::mutex mutex_;
    std::unique_ptr<Studio> studio_;
    const Device* studio_device_ = nullptr;
};

/// Small pictures of a document's flames, rendered in the background as they come into view.
class Thumbnails {
public:
    Thumbnails(RenderDevice& device, std::function<void()> wake) : renderer_(device), worker_(std::move(wake)) {}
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

    ThumbnailRenderer renderer_;
    std::map<std::size_t, std::shared_ptr<const Thumbnail>> ready_;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
