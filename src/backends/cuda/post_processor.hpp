#pragma once

#include "backends/post_processor.hpp"

#include <memory>

namespace kiln::cuda {

inline constexpr std::size_t default_chunk_cells = std::size_t(1) << 22;

/// The post-processor filters about `chunk_cells` at a time, which bounds its scratch memory and changes no pixel.
std::unique_ptr<PostProcessor> make_post_processor(std::size_t chunk_cells = default_chunk_cells);

/// About the GPU memory that such a post-processor takes for a strip.
std::size_t post_processing_bytes(const Grid& strip, Depth depth);

} // namespace kiln::cuda
