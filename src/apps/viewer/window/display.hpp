#pragma once

#include "apps/viewer/state/viewer_state.hpp"
#include "apps/viewer/window/interop.hpp"

namespace kiln::viewer {

/// Gets the render thread's frames into textures, and draws them across the window.
class Display {
public:
    explicit Display(Backend backend);
    ~Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;

    /// Takes the newest frame, if there is one.
    void refresh(ViewerState& state);
    /// Draws it where the session's camera now puts it, however old it is.
    void draw(const ViewerState& state) const;

    /// Null until the first has arrived.
    const LivePicture* frame() const { return textures_[layer::chosen] ? frame_.get() : nullptr; }
    bool through_host() const { return !interop_; }
    /// Empty under interop.
    const std::string& why_through_host() const { return why_through_host_; }

private:
    void upload();
    void drop_textures();

    std::array<unsigned, comparison_names.size()> programs_{};
    unsigned vertex_array_ = 0;
    std::unique_ptr<LivePicture> frame_;
    std::array<std::unique_ptr<Texture>, layer::count> textures_;
    std::unique_ptr<Interop> interop_;
    std::string why_through_host_;
};

} // namespace kiln::viewer
