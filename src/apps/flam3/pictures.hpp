#pragma once
// What flam3-render and flam3-animate have in common.

#include "apps/flam3/printer.hpp"
#include "image/writer.hpp"
#include "render/job.hpp"
#include "util/platform/output_guard.hpp"

namespace kiln::flam3 {

/// The variables that say how pictures are drawn, named and written. Any thread may use it.
class Pictures {
public:
    /// Throws Error for a bad value, and warns of what is not honoured.
    Pictures();

    /// With qs, ss, bits and sub_batch_size applied, and without the settings that flam3 does not read.
    Flame adjusted(Flame flame) const;
    FlameOptions flame_options() const;
    void complete(RenderSettings& settings) const;

    /// `out` if it is set, or else the stem and the format's ending.
    std::string path(const std::string& stem) const;
    std::string numbered_path(i64 number) const;
    bool share_one_path() const { return out_.has_value(); }

    /// Knows of `in` and `force`.
    static OutputGuard make_guard();
    /// Throws WouldReplace for a picture that may not be written there, and Error for a place that cannot be.
    static void claim(OutputGuard& guard, const std::string& path);
    /// Throws Error if the format cannot hold the flame's picture or its comments.
    void check(const Flame& flame) const;
    /// The file, with flam3's comments about a render that has taken so long.
    std::unique_ptr<ImageWriter> open(const std::string& path, const Flame& flame, double seconds) const;

    const Printer& printer() const { return printer_; }
    std::unique_ptr<Device> open_device() const;
    int threads() const { return threads_; }
    bool verbose() const { return verbose_; }

private:
    std::string prefix_, ending_;
    std::optional<std::string> out_;
    ImageFormat format_;
    Depth depth_;
    int jpeg_quality_, bits_, threads_;
    double quality_scale_, size_scale_;
    std::optional<int> orbit_length_;
    bool transparent_, has_comments_, verbose_;
    Printer printer_;
};

} // namespace kiln::flam3
