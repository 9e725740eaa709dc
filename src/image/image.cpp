#include "image/image.hpp"

#include "util/platform/pages.hpp"

namespace kiln {

Image blank_image(int width, int height, Depth depth) {
    Image image{width, height, {}, depth};
    resize_in_huge_pages(image.rgba, image.row_bytes() * height);
    return image;
}

} // namespace kiln
