#include "backends/cpu/simd/variations.hpp"

#include "variations/all.hpp"

namespace kiln::cpu::KILN_SIMD_SET {
namespace {

template <class Variation>
void apply(const Real* __restrict values, Stage stage, Passage* __restrict passage, Passage* end) {
    const auto& variation = *reinterpret_cast<const Variation*>(values);
    do apply_variation(variation, stage, passage->state, passage->random);
    while (++passage != end);
}

template <class Variation> constexpr bool may_draw = !requires(const Variation& variation, Vec2<Real> point) {
    variation(point);
}
&&!requires(const Variation& variation, Vec3<Real> point) { variation(point); };

template <class List> struct Table;
template <template <class> class... Variations> struct Table<VariationList<Variations...>> {
    static constexpr LaneVariation entries[] = {{apply<Variations<Real>>, may_draw<Variations<Real>>}...};
};

} // namespace

const LaneVariation* const lane_variations = Table<AllVariations>::entries;

} // namespace kiln::cpu::KILN_SIMD_SET
