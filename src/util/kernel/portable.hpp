#pragma once
// For headers that the host compiler, nvcc and NVRTC all read. NVRTC has no standard library, so they include none.

#ifdef __CUDACC__
#define KILN_HD __host__ __device__ __forceinline__
#define KILN_HD_OUTLINED __host__ __device__ __noinline__
#else
#define KILN_HD inline __attribute__((always_inline))
#define KILN_HD_OUTLINED
#endif

#ifdef __CUDA_ARCH__
#define KILN_UNROLL _Pragma("unroll")
#define KILN_NO_UNROLL _Pragma("unroll 1")
#else
#define KILN_UNROLL
#define KILN_NO_UNROLL
#endif

namespace kiln {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

template <class T> KILN_HD constexpr T divide_up(T value, T divisor) { return (value + divisor - 1) / divisor; }
template <class T> KILN_HD constexpr T round_up(T value, T multiple) { return divide_up(value, multiple) * multiple; }

/// Keeps the GPU's compiler from working a value out again where it is next used, which it thinks is cheaper.
KILN_HD u32 computed_once(u32 value) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(value));
#endif
    return value;
}

} // namespace kiln
