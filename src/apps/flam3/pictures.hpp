#pragma once
// What flam3-render and flam3-animate have in common.

#include "apps/flam3/printer.hpp"
#include "backends/device.hpp"
#include "image/format.hpp"
#include "render/interface/report.hpp"
#include "util/platform/output_guard.hpp"

namespace kiln::flam3 {

/// The variables that say how pictures are drawn, named and written. Any thread may use it.
class Pictures {
public:
    /// Throws Error for a bad value, and warns of what is not honoured.
    Pictures();

    /// Returns the flame with qs, ss, bits and sub_batch_size applied, and without the settings that flam3 does not
    /// read.
    Flame adjusted(Flame flame) const;
    const RenderOptions& options() const { return options_; }

    /// Returns the variable `out` if it is set, or else the stem and the format's ending.
    std::string path(const std::string& stem) const;
    std::string numbered_path(i64 number) const;
    bool share_one_path() const { return out_.has_value(); }

    /// Returns a guard that protects the file `in`, and that honours the variable `force`.
    static OutputGuard make_guard();
    /// Throws WouldReplace for a picture that may not be written there, and Error for a path that is not writable.
    static void claim(OutputGuard& guard, const std::string& path);
    /// Throws Error if the format cannot hold the flame's picture or its comments.
    void check(const Flame& flame) const;
    /// A sink that writes the picture with flam3's comments, which count the render's time from this call.
    StripSink open(const std::string& path, const Flame& flame) const;

    const Printer& printer() const { return printer_; }
    std::unique_ptr<Device> open_device() const;
    int threads() const { return threads_; }
    bool verbose() const { return verbose_; }

private:
    std::string prefix_, ending_;
    std::optional<std::string> out_;
    ImageFormat format_;
    RenderOptions options_;
    int jpeg_quality_, bits_, threads_;
    double quality_scale_, size_scale_;
    std::optional<int> orbit_length_;
    bool has_comments_, verbose_;
    Printer printer_;
};

/// Shows a warning without a remedy, since these programs have none of `kiln`'s options.
void show_warning(const Warning& warning);

} // namespace kiln::flam3
