#pragma once

#include "postprocess/post_processor.hpp"

#include <memory>

namespace kiln::cuda {

/// Works on the current GPU, through the picture in bands of about `chunk_cells` cells, whose size changes no pixel.
std::unique_ptr<PostProcessor> make_post_processor(std::size_t chunk_cells = std::size_t(1) << 22);

} // namespace kiln::cuda
