#pragma once
// How a variation is declared. docs/variations.md has an example.
//
// A variation is an aggregate of Reals: its weight and parameters, then the xform's `affine` and the `context` if it
// reads them, then values derived from those. The host works the derived values out once, in double precision. A back
// end reads the whole struct from an array, as floats, doubles or SIMD lanes that all hold the same value.
//
// The formula is an operator() from Vec2 to Vec2 or from Vec3 to Vec3, with `random` as a second argument if it draws
// numbers. A variation that must see or change more than its own term has apply(stage, state, random) instead.

#include "variations/kernel/formula.hpp"
#include "variations/kernel/functions.hpp"

/// Opens a variation's struct with its name in files, its origin, and its parameters. The origin is its number in
/// flam3, or one of the constants in the namespace `from`. Each parameter is (member, default), followed by any other
/// fields of VariationParameter: (power, 1, .kind = Kind::integer).
#define KILN_VARIATION(NAME, ORIGIN, ...)                                                                              \
    KILN_CATALOG_ONLY(                                                                                                 \
        static constexpr const char* declared_name = NAME; static constexpr int declared_origin = ORIGIN;              \
        static constexpr VariationParameter declared_parameters[] = {KILN_EACH(KILN_PARAMETER, __VA_ARGS__){}};)       \
    Real weight KILN_EACH(KILN_MEMBER, __VA_ARGS__)

/// States how a variation behaves, as bits from kiln::trait.
#define KILN_TRAITS(TRAITS) static constexpr u32 traits = TRAITS

/// States what files, other programs and blends know of a variation, as fields of VariationType.
#define KILN_FACTS(...) KILN_CATALOG_ONLY(static constexpr VariationType declared_facts{__VA_ARGS__})

/// Gives the formula a last argument, the Table that FUNCTION returns as a std::vector<float>. The arguments are
/// members and parts of `inputs`, a VariationInputs. The host calls the function only when they change.
#define KILN_TABLE(FUNCTION, ...)                                                                                      \
    KILN_CATALOG_ONLY(SharedTable make_table([[maybe_unused]] const VariationInputs& inputs)                           \
                          const { return table_from(FUNCTION __VA_OPT__(, ) __VA_ARGS__); })                           \
    static constexpr bool has_table = true

// Only the catalogue needs names, facts and the making of tables. For every other compiler, NVRTC included, the
// preprocessor removes them.
#ifdef KILN_CATALOG
#define KILN_CATALOG_ONLY(...) __VA_ARGS__
#else
#define KILN_CATALOG_ONLY(...)
#endif
#define KILN_MEMBER(MEMBER, ...) , MEMBER
#define KILN_PARAMETER(MEMBER, DEFAULT, ...) named_after(#MEMBER, {.default_value = DEFAULT, __VA_ARGS__}),

// KILN_EACH(F, (a), (b)) expands to F(a) F(b). A macro cannot call itself, so each step leaves the next one for a later
// scan, and KILN_SCAN provides enough scans for 85 items.
#define KILN_EACH(F, ...) __VA_OPT__(KILN_SCAN(KILN_EACH_STEP(F, __VA_ARGS__)))
#define KILN_EACH_STEP(F, ITEM, ...) F ITEM __VA_OPT__(KILN_EACH_LATER KILN_NO_ARGUMENTS(F, __VA_ARGS__))
#define KILN_EACH_LATER() KILN_EACH_STEP
#define KILN_NO_ARGUMENTS ()
#define KILN_SCAN(...) KILN_SCAN_21(KILN_SCAN_21(KILN_SCAN_21(KILN_SCAN_21(__VA_ARGS__))))
#define KILN_SCAN_21(...) KILN_SCAN_5(KILN_SCAN_5(KILN_SCAN_5(KILN_SCAN_5(__VA_ARGS__))))
#define KILN_SCAN_5(...) KILN_SCAN_1(KILN_SCAN_1(KILN_SCAN_1(KILN_SCAN_1(__VA_ARGS__))))
#define KILN_SCAN_1(...) __VA_ARGS__

// The functions below serve the initialisers of derived members, which only the host runs, with Real = double.
namespace kiln::variations {

/// Replaces 0 by the number that other programs divide by where a denominator is exactly 0.
template <class Real> KILN_HD Real nonzero(Real x) { return x == 0 ? Real(0x1p-52) : x; }
/// Rounds to the nearest whole number, with ties going up.
template <class Real> KILN_HD Real whole(Real x) { return floor(x + Real(0.5)); }
template <class Real> KILN_HD Real whole_nonzero(Real x) { return whole(x) != 0 ? whole(x) : Real(x < 0 ? -1 : 1); }
template <class Real> KILN_HD Real limited(Real x, double low, double high = huge) {
    return clamp(x, Real(low), Real(high));
}
template <class Real> KILN_HD Real wrapped(Real x, double low, double high) {
    return x < low || x > high ? low + (high - low) * fraction((x - low) / (high - low)) : x;
}

/// The dialect and stage that a variation is prepared for. Derived members ask it, so that the differences between
/// programs reach the kernels as values and not as branches.
template <class Real> struct Context {
    Real code;

    static KILN_HD Context of(Dialect dialect, Stage stage, bool with_z) {
        return {Real(int(dialect) << 3 | int(with_z) << 2 | int(stage))};
    }
    KILN_HD bool is(Dialect dialect) const { return int(code) >> 3 == int(dialect); }
    KILN_HD bool is(Stage stage) const { return (int(code) & 3) == int(stage); }
    /// Whether JWildfire's flat variations carry z.
    KILN_HD bool preserves_z() const { return (int(code) & 4) != 0; }
    KILN_HD bool apophysis() const { return is(Dialect::apophysis); }
    KILN_HD bool fractorium() const { return is(Dialect::fractorium); }
    KILN_HD bool jwildfire() const { return is(Dialect::jwildfire); }

    /// What to add to a denominator that flam3 leaves bare. In flam3 0/0 is a bad point, and elsewhere it is 0.
    KILN_HD Real guard() const { return is(Dialect::flam3) ? 0 : tiny; }
    /// What to add to a denominator that flam3 pads.
    KILN_HD Real epsilon() const { return fractorium() || jwildfire() ? tiny : flam3_epsilon; }
    KILN_HD Real padded(Real x) const { return fractorium() || jwildfire() ? nonzero(x) : x + flam3_epsilon; }
    /// The z_gain that has the same effect as giving no z.
    KILN_HD Real neutral_z_gain() const { return is(Stage::regular) ? 0 : 1; }
};

} // namespace kiln::variations
