#pragma once

#include "apps/viewer/state/viewer_state.hpp"
#include "apps/viewer/window/interop.hpp"

namespace kiln::viewer {

/// Copies the render thread's pictures into textures, and draws them across the window.
class Display {
public:
    explicit Display(const Device& device);
    ~Display();

    /// Takes the newest picture, if there is one.
    void refresh(ViewerState& state);
    /// Draws the picture where the current camera puts it, so that even an old picture follows the mouse.
    void draw(const ViewerState& state) const;

    /// The picture on screen; null until the first has arrived.
    const LivePicture* picture() const { return textures_[buffer::chosen] ? picture_.get() : nullptr; }
    /// The texture of the loss map; null unless the picture on screen is a comparison.
    const Texture* loss_map() const {
        return picture() && picture_->spec.rival ? textures_[buffer::loss].get() : nullptr;
    }
    bool through_host() const { return !interop_; }
    /// Why pictures go through the host's memory; empty if they do not.
    const std::string& why_through_host() const { return why_through_host_; }

private:
    void upload();
    void drop_textures();

    std::array<unsigned, comparison_names.size()> programs_{};
    unsigned vertex_array_ = 0;
    std::unique_ptr<LivePicture> picture_;
    std::array<std::unique_ptr<Texture>, buffer::count> textures_;
    std::unique_ptr<Interop> interop_;
    std::string why_through_host_;
};

} // namespace kiln::viewer
