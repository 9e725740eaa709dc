#pragma once
// Every variation, and the way from an id to its type.

#include "variations/formulas/bipolar.hpp"
#include "variations/formulas/blurs.hpp"
#include "variations/formulas/colour.hpp"
#include "variations/formulas/conformal.hpp"
#include "variations/formulas/crackle.hpp"
#include "variations/formulas/crops.hpp"
#include "variations/formulas/depth.hpp"
#include "variations/formulas/falloff.hpp"
#include "variations/formulas/folds.hpp"
#include "variations/formulas/hyperbolic.hpp"
#include "variations/formulas/mosaics.hpp"
#include "variations/formulas/polar.hpp"
#include "variations/formulas/polygons.hpp"
#include "variations/formulas/radial.hpp"
#include "variations/formulas/roots.hpp"
#include "variations/formulas/scatter.hpp"
#include "variations/formulas/shapes.hpp"
#include "variations/formulas/solids.hpp"
#include "variations/formulas/spirals.hpp"
#include "variations/formulas/synth.hpp"
#include "variations/formulas/tiles.hpp"
#include "variations/formulas/trigonometric.hpp"
#include "variations/formulas/warps.hpp"
#include "variations/formulas/waves.hpp"

namespace kiln {
namespace variations {

template <int Id, template <class> class Variation> struct Numbered {};

/// Derives from Numbered<id, variation> for each member of the lists. It recurses by family, because nvcc limits the
/// depth.
template <int First, class... Lists> struct Numbering {
    static constexpr int end = First;
    template <template <class> class... Earlier> using Joined = VariationList<Earlier...>;
};
template <int First, template <class> class... Members> struct FamilyNumbering {};
template <int First, template <class> class Head, template <class> class... Tail>
struct FamilyNumbering<First, Head, Tail...> : Numbered<First, Head>, FamilyNumbering<First + 1, Tail...> {};
template <int First, template <class> class... Members, class... Lists>
struct Numbering<First, VariationList<Members...>, Lists...> : FamilyNumbering<First, Members...>,
                                                               Numbering<First + int(sizeof...(Members)), Lists...> {
    template <template <class> class... Earlier>
    using Joined =
        typename Numbering<First + int(sizeof...(Members)), Lists...>::template Joined<Earlier..., Members...>;
};

using Families = Numbering<0, WaveFamily, RadialFamily, PolarFamily, RootFamily, ConformalFamily, TrigonometricFamily,
                           FoldFamily, BlurFamily, ShapeFamily, DepthFamily, SolidFamily, ScatterFamily, CropFamily,
                           HyperbolicFamily, BipolarFamily, SpiralFamily, TileFamily, MosaicFamily, CrackleFamily,
                           PolygonFamily, WarpFamily, FalloffFamily, ColourFamily, SynthFamily>;

template <class Real, int Id, template <class> class Variation>
KILN_HD const Variation<Real>* null_of(const Numbered<Id, Variation>*) {
    return nullptr;
}

} // namespace variations

using AllVariations = variations::Families::Joined<>;
inline constexpr int variation_count = variations::Families::end;

#define KILN_CASE(ID)                                                                                                  \
    case ID:                                                                                                           \
        if constexpr ((ID) < variation_count) visit(variations::null_of<Real, ID>(families));                          \
        break;
#define KILN_4_CASES(ID) KILN_CASE(ID) KILN_CASE((ID) + 1) KILN_CASE((ID) + 2) KILN_CASE((ID) + 3)
#define KILN_16_CASES(ID) KILN_4_CASES(ID) KILN_4_CASES((ID) + 4) KILN_4_CASES((ID) + 8) KILN_4_CASES((ID) + 12)
#define KILN_64_CASES(ID) KILN_16_CASES(ID) KILN_16_CASES((ID) + 16) KILN_16_CASES((ID) + 32) KILN_16_CASES((ID) + 48)

/// Calls `visit` with a null pointer to the variation of this id. Only a switch becomes a jump table.
template <class Real, class Visitor> KILN_HD void visit_variation(int id, Visitor&& visit) {
    static_assert(variation_count <= 256, "add more cases");
    constexpr const variations::Families* families = nullptr;
    switch (id) { KILN_64_CASES(0) KILN_64_CASES(64) KILN_64_CASES(128) KILN_64_CASES(192) default : break; }
}

#undef KILN_64_CASES
#undef KILN_16_CASES
#undef KILN_4_CASES
#undef KILN_CASE

} // namespace kiln
