#pragma once
// What a caller can ask of a render. docs/library.md lists the same fields for users.

#include "backends/options.hpp"
#include "flame/look.hpp"
#include "image/image.hpp"
#include "sampling/precision.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace kiln {

struct Size {
    int width = 0, height = 0;
};

/// What a change of the picture's size keeps.
enum class Fit {
    width,  ///< The horizontal field of view.
    height, ///< The vertical field of view.
    frame,  ///< All of the flame's own frame, with more of the plane on two sides if the shape changes.
    scale,  ///< The pixels per unit, so that a larger picture shows more of the plane.
};

/// One of `count` equal and disjoint parts of a render, counted from 0.
struct Shard {
    static constexpr std::uint32_t max_count = 65'536;

    std::uint32_t index = 0, count = 1;

    bool operator==(const Shard&) const = default;
};

/// How recipes and checkpoints spell a depth.
constexpr std::string_view name_of(Depth depth) { return std::array{"8", "16", "half"}[int(depth)]; }

/// Whether a saved picture carries its flame, with the credit but without private text, and its recipe.
enum class Metadata { flame, none };

struct DeviceOptions {
    Backend backend = Backend::automatic; ///< The GPU if there is one, and otherwise the CPU.
    int threads = 0;                      ///< Threads on the CPU; 0 uses every core.
    int gpu = 0;                          ///< Which GPU, counted from 0. A process can use only one.
    /// Caps the bytes of shared memory that each multiprocessor uses, to show how a smaller card would do; 0 for no
    /// cap.
    std::size_t shared_memory = 0;
};

/// A size, quality or supersample of 0 stands for the flame's own. Programs name the fields in order, so a new one goes
/// at the end, with an initialiser, which spares those that leave it out a warning.
struct RenderOptions {
    int width = 0, height = 0; ///< In pixels. If only one is given, the other keeps the picture's shape.
    double quality = 0;        ///< Samples per pixel before zoom, each step of which quadruples them.
    int supersample = 0;
    std::uint64_t seed = 0;
    Look look = Look::automatic;
    Mode mode = Mode::automatic;
    Precision precision = Precision::automatic;
    Depth depth = Depth::eight;
    bool transparent = false;    ///< Gives alpha in place of the background.
    bool ignore_unknown = false; ///< Leaves out what Kiln does not support, with a warning, instead of throwing.

    Fit fit = Fit::width;
    std::optional<Randomness> randomness{}; ///< Replaces the flame's.
    double jitter = 0;                      ///< The standard deviation of each sample's offset, in pixels.
    std::uint64_t frame = 0;                ///< Picks the samples together with the seed. A Movie sets it.
    std::uint32_t box_muller_rounds = 0;    ///< Draws added to each iteration as arithmetic load.
    std::uint64_t walkers = 0;              ///< About the most walkers in flight; 0 fills the device.
    Specialise specialise = Specialise::when_it_pays;

    /// Caps the bytes used on the GPU, and likewise on the host, by rendering in strips; 0 allows what is free.
    std::size_t memory = 0;
    /// Ends the sampling after this long; 0 for no limit. A quality that is given too ends it if it comes first.
    double seconds = 0;
    /// Where the histogram is saved: at intervals, on a stop and at the end. An earlier state of the same render there
    /// is resumed. The render is refused if the file holds anything else, or if another render is saving to it.
    std::filesystem::path checkpoint{};
    double checkpoint_seconds = 300; ///< The time between saves.
    std::filesystem::path resume{};  ///< A checkpoint to start from, which also decides the shard.
    bool adds_samples = true;        ///< False draws the checkpoint as it is.
    Shard shard{};                   ///< The part of the samples to make, for a later merge of the checkpoints.
    /// Samples in slices of a few milliseconds, so that a window on the same GPU stays quick. It changes no sample.
    bool shares_device = false;
    /// Leaves the picture on the GPU until its bytes() are asked for; see Picture::device_bytes().
    bool on_device = false;

    bool operator==(const RenderOptions&) const = default;
};

/// Called about ten times a second, on the rendering thread, with the fraction of the work that is done.
using ProgressCallback = std::function<void(double)>;

} // namespace kiln
