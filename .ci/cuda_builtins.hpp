#pragma once
// Lets clang-tidy read CUDA sources, device paths included, as plain C++: its CUDA mode cannot parse current toolkits.

#include <cuda_runtime.h>
#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <memory>

// After the libraries' headers, which must take their host paths.
#define __CUDA_ARCH_LIST__ 750
#define __CUDA_ARCH__ 900
#undef __grid_constant__
#define __grid_constant__
#undef __launch_bounds__
#define __launch_bounds__(...)

// PTX's operand constraints mean nothing to the host, so asm statements are emptied.
#define asm(...)
#define volatile(...) ("")

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

void __syncthreads();
void __syncwarp(unsigned mask = ~0U);
void __threadfence();
long long clock64();

unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
unsigned __reduce_add_sync(unsigned mask, unsigned value);
unsigned __reduce_max_sync(unsigned mask, unsigned value);
int __any_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
template <class T> unsigned __match_any_sync(unsigned mask, T value);
template <class T> T __shfl_sync(unsigned mask, T value, int lane, int width = 32);
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned lanes, int width = 32);
template <class T> T __shfl_xor_sync(unsigned mask, T value, int lanes, int width = 32);

template <class T> T atomicAdd(T* target, std::type_identity_t<T> value);
template <class T> T atomicSub(T* target, std::type_identity_t<T> value);
template <class T> T atomicOr(T* target, std::type_identity_t<T> value);
template <class T> T atomicExch(T* target, std::type_identity_t<T> value);
template <class T> T atomicCAS(T* target, std::type_identity_t<T> expected, std::type_identity_t<T> value);

template <class T> T __ldg(const T* source);
template <class T> void __stcs(T* target, T value);
std::size_t __cvta_generic_to_shared(const void* pointer);
void* __cvta_shared_to_generic(std::size_t address);

int __ffs(int bits);
int __popc(unsigned bits);
unsigned __umulhi(unsigned a, unsigned b);
unsigned __float_as_uint(float value);
int __float2int_rd(float value);
float __fdividef(float dividend, float divisor);
float rsqrtf(float value);
template <class A, class B> std::common_type_t<A, B> min(A a, B b);
template <class A, class B> std::common_type_t<A, B> max(A a, B b);
