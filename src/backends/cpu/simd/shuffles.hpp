#pragma once
// Moving numbers between lanes and memory. xsimd lacks these, or changes their meaning between versions.

#include "backends/cpu/simd/batch.hpp"
#include "backends/cpu/simd/kernel.hpp"

#define KILN_INLINED __attribute__((always_inline))

namespace kiln::cpu::KILN_SIMD_SET {

struct LaneArray {
    u32 of[lanes];
};

// interleave_low(), interleave_high()  mix two vectors within each group of four lanes.
// load_groups(), store_groups()        move each such group from or to the Quad at quad(its first lane).
// lanes_in()                           gives a bit for each lane of a mask.
// widen()                              loads a 16-bit integer into each lane.
// gather()                             reads a table by each lane's index.
// permute()                            does the same for a table that fits in one vector.
// store_lane_numbers()                 writes `first` plus the number of each chosen lane, and may write a whole
// vector. compress()                           brings the chosen lanes to the front.

#if KILN_SIMD_LANES == 16

KILN_HD Real interleave_low(Real a, Real b) { return Floats(_mm512_unpacklo_ps(a.of, b.of)); }
KILN_HD Real interleave_high(Real a, Real b) { return Floats(_mm512_unpackhi_ps(a.of, b.of)); }
KILN_HD Real load_groups(const auto& quad) {
    const __m256 low = _mm256_loadu2_m128(quad(4)->of, quad(0)->of),
                 high = _mm256_loadu2_m128(quad(12)->of, quad(8)->of);
    return Floats(_mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1));
}
KILN_HD void store_groups(const auto& quad, Real groups) {
    _mm_store_ps(quad(0)->of, _mm512_castps512_ps128(groups.of));
    _mm_store_ps(quad(4)->of, _mm512_extractf32x4_ps(groups.of, 1));
    _mm_store_ps(quad(8)->of, _mm512_extractf32x4_ps(groups.of, 2));
    _mm_store_ps(quad(12)->of, _mm512_extractf32x4_ps(groups.of, 3));
}
KILN_HD u32 lanes_in(Mask mask) { return u16(mask.of.data); }
KILN_HD Bits widen(const u16* values) {
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(values)));
}
KILN_HD Bits gather(const u32* table, Bits indices) { return _mm512_i32gather_epi32(indices, table, sizeof(u32)); }
KILN_HD Bits permute(const u32* table, Bits indices) {
    return _mm512_permutexvar_epi32(indices, Bits::load_unaligned(table));
}
KILN_HD void store_lane_numbers(u16* to, u32 first, u32 chosen) {
    const __m512i numbers = _mm512_maskz_compress_epi32(
        u16(chosen), _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_cvtepi32_epi16(Bits(numbers) + Bits(first)));
}
KILN_HD Bits compress(Bits values, u32 chosen) { return _mm512_mask_compress_epi32(values, u16(chosen), values); }

#elif KILN_SIMD_LANES == 8

KILN_HD Real interleave_low(Real a, Real b) { return Floats(_mm256_unpacklo_ps(a.of, b.of)); }
KILN_HD Real interleave_high(Real a, Real b) { return Floats(_mm256_unpackhi_ps(a.of, b.of)); }
KILN_HD Real load_groups(const auto& quad) { return Floats(_mm256_loadu2_m128(quad(4)->of, quad(0)->of)); }
KILN_HD void store_groups(const auto& quad, Real groups) { _mm256_storeu2_m128(quad(4)->of, quad(0)->of, groups.of); }
KILN_HD u32 lanes_in(Mask mask) { return u32(_mm256_movemask_ps(mask.of)); }
KILN_HD Bits widen(const u16* values) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values)));
}
KILN_HD Bits gather(const u32* table, Bits indices) {
    return _mm256_i32gather_epi32(reinterpret_cast<const int*>(table), indices, sizeof(u32));
}
KILN_HD Bits permute(const u32* table, Bits indices) {
    return _mm256_permutevar8x32_epi32(Bits::load_unaligned(table), indices);
}

/// For each set of lanes, their numbers in order.
inline constexpr auto chosen_lanes = [] {
    struct {
        alignas(64) u16 of[1U << lanes][lanes];
    } table{};
    for (u32 chosen = 0; chosen < 1U << lanes; ++chosen)
        for (u32 lane = 0, count = 0; lane < lanes; ++lane)
            if ((chosen >> lane & 1) != 0) table.of[chosen][count++] = u16(lane);
    return table;
}();
KILN_HD void store_lane_numbers(u16* to, u32 first, u32 chosen) {
    const __m128i numbers = _mm_load_si128(reinterpret_cast<const __m128i*>(chosen_lanes.of[chosen]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_add_epi16(numbers, _mm_set1_epi16(short(first))));
}
KILN_HD Bits compress(Bits values, u32 chosen) {
    return _mm256_permutevar8x32_epi32(values, widen(chosen_lanes.of[chosen]));
}

#else

KILN_HD Real interleave_low(Real a, Real b) { return xsimd::zip_lo(a.of, b.of); }
KILN_HD Real interleave_high(Real a, Real b) { return xsimd::zip_hi(a.of, b.of); }
KILN_HD Real load_groups(const auto& quad) { return Floats::load_aligned(quad(0)->of); }
KILN_HD void store_groups(const auto& quad, Real groups) { groups.of.store_aligned(quad(0)->of); }

KILN_HD u32 lanes_in(Mask mask) {
    const auto [flags] = __builtin_bit_cast(LaneArray, mask);
    return (flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8);
}
KILN_HD Bits widen(const u16* values) {
    return __builtin_bit_cast(Bits, LaneArray{{values[0], values[1], values[2], values[3]}});
}
KILN_HD Bits gather(const u32* table, Bits indices) {
    const auto [at] = __builtin_bit_cast(LaneArray, indices);
    return __builtin_bit_cast(Bits, LaneArray{{table[at[0]], table[at[1]], table[at[2]], table[at[3]]}});
}
KILN_HD Bits permute(const u32* table, Bits indices) { return gather(table, indices); }
KILN_HD void store_lane_numbers(u16* to, u32 first, u32 chosen) {
    for (u32 lane = 0; lane < lanes; to += chosen >> lane++ & 1) *to = u16(first + lane);
}
KILN_HD Bits compress(Bits values, u32 chosen) {
    const auto [all] = __builtin_bit_cast(LaneArray, values);
    LaneArray front{};
    for (u32 lane = 0, count = 0; lane < lanes; count += chosen >> lane++ & 1) front.of[count] = all[lane];
    return __builtin_bit_cast(Bits, front);
}

#endif

KILN_HD Bits look_up(const u32* table, u32 size, Bits indices) {
    return size <= lanes ? permute(table, indices) : gather(table, indices);
}

struct FourReals {
    Real first, second, third, fourth;
};

KILN_HD FourReals transpose(const FourReals& rows) {
    const Real a = interleave_low(rows.first, rows.third), b = interleave_low(rows.second, rows.fourth);
    const Real c = interleave_high(rows.first, rows.third), d = interleave_high(rows.second, rows.fourth);
    return {interleave_low(a, b), interleave_high(a, b), interleave_low(c, d), interleave_high(c, d)};
}

/// Each lane takes the numbers of the Quad at quad(lane).
KILN_HD FourReals load_quads(const auto& quad) {
    const auto row = [&](u32 offset) KILN_INLINED {
        return load_groups([&](u32 lane) KILN_INLINED { return quad(lane + offset); });
    };
    return transpose({row(0), row(1), row(2), row(3)});
}

KILN_HD void store_quads(const auto& quad, const FourReals& columns) {
    const auto store_row = [&](u32 offset, Real row) KILN_INLINED {
        store_groups([&](u32 lane) KILN_INLINED { return quad(lane + offset); }, row);
    };
    const FourReals rows = transpose(columns);
    store_row(0, rows.first);
    store_row(1, rows.second);
    store_row(2, rows.third);
    store_row(3, rows.fourth);
}

} // namespace kiln::cpu::KILN_SIMD_SET
