#include "postprocess/tone.hpp"

#include <algorithm>

namespace kiln {

TonePlan::TonePlan(const ToneSettings& settings, const Grid& strip, bool transparent) {
    const LookValues& values = values_of(settings.look);
    const double inverse_gamma = 1 / settings.tone.gamma, threshold = settings.tone.gamma_threshold.value(),
                 white = values.white;
    const auto& [red, green, blue] = settings.tone.background;
    curves = tabulate_curves(settings.tone.curves, values.curves);
    tone = {.brightness = float(settings.tone.brightness * values.gain),
            .inverse_gamma = float(inverse_gamma),
            .threshold = float(threshold),
            .threshold_slope = threshold > 0 ? float(std::pow(threshold, inverse_gamma - 1)) : 0,
            .vibrancy = float(settings.tone.vibrancy),
            .highlight_power = values.has_highlight_power ? float(settings.tone.highlight_power.value()) : -1,
            .white = float(white),
            .background = {float(white * red), float(white * green), float(white * blue)},
            .transparent = transparent,
            .mirrors_negative_light = values.mirrors_negative_light,
            .curves_before_background = values.curves == CurveKind::bezier_before_background,
            .curves = curves.empty() ? nullptr : curves.data()};
    if (!values.has_radial_filter) return;
    // The log density has applied the brightness already.
    tone.brightness = 1;
    tone.vibrancy = float(std::clamp(std::round(white * settings.tone.vibrancy) / white, 0.0, 1.0));
    tone.uses_compositor = true;
    tone.compositor = make_compositor(settings.tone, strip);
}

} // namespace kiln
