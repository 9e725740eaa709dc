#pragma once

#include "accumulation/host/histogram.hpp"
#include "flame/look.hpp"
#include "image/image.hpp"

#include <stop_token>

namespace kiln {

/// The cells that a flame's picture needs, gutter included. Throws InputError if its filter covers no cell.
Grid make_grid(const Flame& flame, Look look);

/// Turns histograms into a picture, on the device that holds them. Used by one thread at a time.
class PostProcessor {
public:
    virtual ~PostProcessor() = default;

    /// Takes the memory that the flame's picture will need, or throws Error. Optional: it lets a caller learn
    /// before a long render that the picture will not fit.
    void reserve(const Flame& flame, Look look) { reserve(flame, look, make_grid(flame, look), Depth::eight); }

    /// The same for any depth, and for a band of the picture's rows.
    virtual void reserve(const Flame& flame, Look look, const Grid& grid, Depth depth) = 0;

    /// Takes in one pass of `iterations` samples: log density, density estimation and the spatial
    /// filter. Pass 0 starts a new picture, of the grid's size. The histogram is not needed once this returns.
    virtual void filter(const HistogramView& histogram, const Flame& flame, Look look, int pass, u64 iterations) = 0;

    /// ToneMapper-maps what was exposed. Only the flame's brightness, gamma, threshold, vibrancy, highlight power,
    /// background and curves are read, so they can change without a new exposure.
    virtual Image tone_map(const Flame& flame, Look look, bool transparent, Depth depth = Depth::eight) = 0;

    /// The same at 8 bits, into the device's own memory: 4 bytes a pixel, rows without padding. Returns when it is
    /// written.
    virtual void tone_map_into(u8* rgba, const Flame& flame, Look look, bool transparent) = 0;

    /// On the device's clock: what exposing and developing have taken since pass 0, without copies to the host.
    virtual double seconds() const = 0;

    /// Lets a slow expose() give up once a stop is requested. What it has exposed by then is of no use.
    virtual void heed(const std::stop_token&) {}
};

} // namespace kiln
