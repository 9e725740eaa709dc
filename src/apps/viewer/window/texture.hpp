#pragma once

#include <array>

namespace kiln::viewer {

/// An RGBA texture of a fixed size. It must be destroyed before the window is.
class Texture {
public:
    Texture(int width, int height, const void* rgba = nullptr);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    /// Copies pixels from the host's memory, top row first.
    void upload(const void* rgba);

    unsigned id() const { return id_; }
    std::array<int, 2> size() const { return {width_, height_}; }

private:
    unsigned id_ = 0;
    int width_, height_;
};

} // namespace kiln::viewer
