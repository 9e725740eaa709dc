#pragma once

#include <array>

namespace kiln::viewer {

/// An RGBA texture of one size. It must go before the window does.
class Texture {
public:
    Texture(int width, int height);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    /// From the host's memory, top row first.
    void upload(const void* rgba);

    unsigned id() const { return id_; }
    std::array<int, 2> size() const { return {width_, height_}; }

private:
    unsigned id_ = 0;
    int width_, height_;
};

} // namespace kiln::viewer
