#include "postprocess/tone.hpp"

namespace kiln {

TonePlan::TonePlan(const Flame& flame, Look look, bool transparent) {
    const LookValues& values = values_of(look);
    const double inverse_gamma = 1 / flame.tone.gamma, threshold = gamma_threshold_of(flame.tone, look),
                 white = values.white;
    const auto& [red, green, blue] = flame.tone.background;
    curves = tabulate_curves(flame.tone.curves, values.curves);
    tone = {.brightness = float(flame.tone.brightness * values.gain),
            .inverse_gamma = float(inverse_gamma),
            .threshold = float(threshold),
            .threshold_slope = threshold > 0 ? float(std::pow(threshold, inverse_gamma - 1)) : 0,
            .vibrancy = float(flame.tone.vibrancy),
            .highlight_power = values.has_highlight_power ? float(highlight_power_of(flame.tone, look)) : -1,
            .white = float(white),
            .background = {float(white * red), float(white * green), float(white * blue)},
            .transparent = transparent,
            .mirrors_negative_light = values.mirrors_negative_light,
            .curves_before_background = values.curves == CurveKind::bezier_before_background,
            .curves = curves.empty() ? nullptr : curves.data()};
}

} // namespace kiln
