#pragma once
// The first version of Kiln's API. Include <kiln/kiln.hpp> to write kiln::Flame for kiln::v1::Flame.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace kiln::v1 {

/// Such as "0.1.0".
std::string_view version();

/// Bad input, or a failed render or write. The message is fit to show, and names the file and line if there is one.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A flame as it was read. It never changes, so copies are cheap and any thread may use one.
class Flame {
public:
    /// Reads a flame file, or a picture that carries its flame. Flames count from 0.
    static Flame load(const std::filesystem::path& file, std::size_t index = 0);
    /// The same for a file's bytes.
    static Flame parse(std::string_view text, std::size_t index = 0);
    /// The name of each flame in a file; empty for one that has none.
    static std::vector<std::string> names_in(const std::filesystem::path& file);

    const std::string& name() const;
    int width() const;
    int height() const;
    std::string xml() const;

private:
    friend class Renderer;
    struct Data;
    explicit Flame(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

enum class Backend { automatic, cuda, cpu };
enum class Look { automatic, flam3, apophysis, fractorium };
enum class Mode { automatic, atomic, racy, packed, tiled };
enum class Precision { automatic, float32, float64 };
/// Of each channel. `half` is linear light in 16-bit floats, for OpenEXR files.
enum class Depth { eight, sixteen, half };

/// `none` leaves the flame and the settings out of a saved picture.
enum class Metadata { flame, none };

struct DeviceOptions {
    Backend backend = Backend::automatic; ///< The GPU if there is one, and else the CPU.
    int threads = 0;                      ///< On the CPU; 0 uses every core.
    int gpu = 0;                          ///< Counts from 0. A process can use only one GPU.
};

/// Where a size, quality or supersample is 0, the flame's own holds. For a flame that came from one of Kiln's pictures,
/// a seed of 0 and an automatic look or precision stand for the picture's.
struct RenderOptions {
    int width = 0, height = 0; ///< The horizontal field of view is kept. With only one of them, so is the shape.
    double quality = 0;        ///< Samples a pixel.
    int supersample = 0;
    std::uint64_t seed = 0;
    Look look = Look::automatic;
    Mode mode = Mode::automatic;
    Precision precision = Precision::automatic;
    Depth depth = Depth::eight;
    bool transparent = false;    ///< Alpha in place of the background.
    bool ignore_unknown = false; ///< Leaves out what Kiln does not support, with a warning, instead of throwing.
};

struct Statistics {
    Mode mode = Mode::automatic;  ///< The one that ran.
    std::uint64_t iterations = 0; ///< All but warm-up.
    std::uint64_t deposits = 0;   ///< Samples that fell in the frame.
    std::uint64_t lost = 0;       ///< Deposits that the histogram does not hold. Only Mode::racy loses any.
    double compile_seconds = 0, iterate_seconds = 0, filter_seconds = 0;
};

/// A finished render. It never changes, so copies are cheap and any thread may use one.
class Picture {
public:
    int width() const;
    int height() const;
    Depth depth() const;
    /// Red, green, blue and alpha, top row first. A channel is one byte at Depth::eight, and else two in host order.
    std::span<const std::uint8_t> bytes() const;
    const Statistics& statistics() const;
    const std::vector<std::string>& warnings() const;

    /// Writes the format that the name's ending asks for, with the flame and the settings in it, but not the flame's
    /// notes or history. An existing file survives a failure.
    void save(const std::filesystem::path& file) const;
    void save(const std::filesystem::path& file, Metadata metadata) const;

private:
    friend class Renderer;
    struct Data;
    explicit Picture(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

/// The samples before any filter or tone: `supersample` cells to a pixel each way, and `gutter` more on every side.
class Histogram {
public:
    struct Cell {
        std::uint64_t count = 0;
        double red = 0, green = 0, blue = 0; ///< Sums of each sample's colour, from 0 to 1, times its visibility.
        double density = 0;                  ///< The sum of visibility times palette alpha; `count` in a plain flame.
    };

    int columns() const;
    int rows() const;
    int supersample() const;
    int gutter() const;
    /// Row 0 is the top. Throws Error outside the histogram.
    Cell at(int column, int row) const;

private:
    friend class Renderer;
    struct Data;
    explicit Histogram(std::shared_ptr<const Data> data);
    std::shared_ptr<const Data> data_;
};

/// A device, and memory that serves one picture after another. Several can exist; each serves one thread at a time.
class Renderer {
public:
    explicit Renderer(const DeviceOptions& options = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    Backend backend() const;
    std::string device_name() const;
    /// Why the CPU renders although the back end was automatic; otherwise empty.
    std::string notice() const;

    /// Nothing if `stop` cancelled it. `progress` is called on this thread about ten times a second, with the share
    /// done.
    std::optional<Picture> render(const Flame& flame, const RenderOptions& options = {},
                                  const std::function<void(double)>& progress = {}, const std::stop_token& stop = {});

    /// A copy of the last render's, or of its last pass's. Throws Error unless that render finished.
    Histogram histogram() const;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

} // namespace kiln::v1

#pragma GCC visibility pop
