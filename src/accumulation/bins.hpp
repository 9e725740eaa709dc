#pragma once
// What every mode shares: a sample, and the integers that it adds to its cell.

#include "util/kernel/portable.hpp"

namespace kiln {

inline constexpr u32 colour_code_bits = 12;
inline constexpr u32 colour_code_count = 1U << colour_code_bits;
/// The amount that the heaviest weight class adds.
inline constexpr u32 full_weight = 1U << 20;

/// A point that fell in the frame.
struct Sample {
    u32 cell;
    u32 colour_code;  ///< A position in the palette and, above it, random bits that dither its rounding.
    u32 weight_class; ///< From 1; class 0 is invisible and never deposited.
    u32 noise;        ///< Random bits. Those in `spare_noise` have served no other purpose.
};
inline constexpr u32 spare_noise = 0x3f00fU;

namespace channel {
enum : int { red, green, blue, count, density, weight };
}

/// The bin format when every visible sample weighs the same: the count is also the density and the weight, and a
/// colour channel adds 0 to 255.
struct PlainBin {
    static constexpr int channels = 4, field_bits = 16;
};
/// The bin format under opacity or palette alpha. A sample adds up to `full_weight` to each channel but the count.
struct WeightedBin {
    static constexpr int channels = 6, field_bits = 32;
};

/// How many Words a packed bin takes.
template <class Bin, class Word> inline constexpr int words_in = Bin::channels* Bin::field_bits / int(8 * sizeof(Word));
template <class Bin, class Word> inline constexpr int fields_in = int(8 * sizeof(Word)) / Bin::field_bits;

/// What one sample adds to each channel.
template <class Bin> struct BinIncrement {
    u32 of[Bin::channels];

    template <class Word> KILN_HD Word word(int index) const {
        Word packed = 0;
        KILN_UNROLL
        for (int field = 0; field < fields_in<Bin, Word>; ++field)
            packed |= Word(of[index * fields_in<Bin, Word> + field]) << (field * Bin::field_bits);
        return packed;
    }
};

struct IncrementTables {
    const u32* colours; ///< By colour code: red, blue, green and alpha bytes, so that one mask gives a word.
    const u32* weights; ///< By weight class.
};

/// The one definition of what a sample adds, in every mode and on every back end.
template <class Bin>
KILN_HD BinIncrement<Bin> increment_of(const IncrementTables& tables, u32 colour_code, u32 weight_class) {
    const u32 rgba = tables.colours[colour_code];
    const u32 red = rgba & 255, green = rgba >> 16 & 255, blue = rgba >> 8 & 255;
    if constexpr (Bin::channels == PlainBin::channels) {
        return {{red, green, blue, 1}};
    } else {
        const u32 weight = tables.weights[weight_class];
        const auto weigh = [weight](u32 byte) { return (weight * byte + 128) >> 8; };
        return {{weigh(red), weigh(green), weigh(blue), 1, weigh(rgba >> 24), weight}};
    }
}

template <class Bin, class Word> KILN_HD Word field_of(Word word, int field) {
    return word >> (field * Bin::field_bits) & Word(~0ULL >> (64 - Bin::field_bits));
}

/// The memory that samples are added to. A mode adds to small bins, which are later drained into the wide totals.
struct Bins {
    u64* totals; ///< Bin::channels for each cell, row by row.
    void* small; ///< Packed words or float vectors, depending on the mode.
    IncrementTables tables;
    bool vector_atomics; ///< Whether four floats may be added with one instruction.
};

} // namespace kiln
