#pragma once

#include "backends/post_processor.hpp"

#include <memory>

namespace kiln::cpu {

/// 0 threads means all cores. The picture does not depend on their number.
std::unique_ptr<PostProcessor> make_post_processor(int threads);

} // namespace kiln::cpu
