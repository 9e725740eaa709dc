#pragma once
// Choosing the next xform with one table look-up (Walker's alias method), in flam3's units of 2^-14.

#include "util/kernel/portable.hpp"

namespace kiln {

inline constexpr u32 choice_bits = 14;
/// An entry holds a threshold in its top `choice_bits` and another xform in the rest.
inline constexpr u32 alias_mask = ~0U >> choice_bits;

/// The top bits of a draw pick a column, which stands for the xform of the same number.
template <class Bits> KILN_HD Bits choice_column(Bits draw, u32 column_bits) { return draw >> int(32 - column_bits); }

/// Up to this many xforms without xaos, comparing is quicker than a look-up. Their table has 0 column bits, and holds
/// the draw at which each xform but the last ends.
inline constexpr u32 max_compared_xforms = 4;

KILN_HD u32 choose_by_ends(const u32* ends, u32 xform_count, u32 draw) {
    u32 xform = xform_count - 1;
    KILN_UNROLL
    for (u32 earlier = xform_count - 1; earlier-- > 0;)
        xform = draw >> (32 - choice_bits) < ends[earlier] ? earlier : xform;
    return xform;
}

/// A row of 2^column_bits entries for an orbit's first step, then, under xaos, one for the step after each xform.
KILN_HD u32 choose_xform(const u32* table, u32 column_bits, u32 row, u32 draw) {
    if (column_bits == 0) return choose_by_ends(table, max_compared_xforms, draw);
    const u32 column = choice_column(draw, column_bits);
    const u32 entry = table[(row << column_bits) + column];
    return (draw | alias_mask) < entry ? column : entry & alias_mask;
}

} // namespace kiln
