#pragma once
// Choosing the next xform with one table look-up (Walker's alias method), in flam3's units of 2^-14.

#include "base/portable.hpp"

namespace kiln {

inline constexpr u32 choice_bits = 14;
/// An entry holds a threshold in its top `choice_bits` and another xform in the rest.
inline constexpr u32 alias_mask = ~0U >> choice_bits;

/// The top bits of a draw pick a column, which stands for the xform of the same number.
template <class Bits> KILN_HD Bits choice_column(Bits draw, u32 column_bits) { return draw >> int(32 - column_bits); }

/// A row of 2^column_bits entries for an orbit's first step, then, under xaos, one for the step after each xform.
KILN_HD u32 choose_xform(const u32* table, u32 column_bits, u32 row, u32 draw) {
    const u32 column = choice_column(draw, column_bits);
    const u32 entry = table[(row << column_bits) + column];
    return (draw | alias_mask) < entry ? column : entry & alias_mask;
}

} // namespace kiln
