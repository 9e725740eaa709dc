#pragma once

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace kiln {

/// Counts subnormal numbers as 0 while it lives, as the GPU does: on x86 each can cost a hundred cycles.
class FlushToZero {
#ifdef __x86_64__
public:
    FlushToZero() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    ~FlushToZero() { _mm_setcsr(before_); }

private:
    unsigned before_ = _mm_getcsr();
#endif
};

} // namespace kiln
