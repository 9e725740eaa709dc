#pragma once

#include "image/image.hpp"
#include "postprocess/settings.hpp"

#include <stop_token>

namespace kiln {

/// Turns histograms into a picture, on the device that holds them. Used by one thread at a time.
class PostProcessor {
public:
    virtual ~PostProcessor() = default;

    /// Takes the memory that a strip of this size will need, or throws Error. Calling it is optional: it lets a caller
    /// learn before a long render that the picture will not fit.
    virtual void reserve(const FilterSettings& settings, const Grid& strip, Depth depth) = 0;

    /// Applies log density, density estimation and the spatial filter to one pass of `iterations` samples. Pass 0
    /// starts a new picture, of the histogram's size, and later ones add to it. The histogram is not needed once this
    /// returns. After a stop it may return early, and the picture is then of no use.
    virtual void filter(const HistogramView& histogram, const FilterSettings& settings, int pass, u64 iterations,
                        const std::stop_token& stop = {}) = 0;

    /// Tone-maps the filtered picture, which stays, so the tone can change without filtering again.
    virtual Image tone_map(const ToneSettings& settings, bool transparent, Depth depth = Depth::eight) = 0;

    /// Tone-maps into the device's own memory, without padding. Returns when that is written.
    virtual void tone_map_into(u8* rgba, const ToneSettings& settings, bool transparent, Depth depth) = 0;

    /// What filtering and tone mapping have taken since pass 0, on the device's clock and without copies to the host.
    virtual double seconds() const = 0;
};

} // namespace kiln
