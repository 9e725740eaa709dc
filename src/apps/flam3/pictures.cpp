#include "apps/flam3/pictures.hpp"

#include "apps/common/console.hpp"
#include "apps/flam3/environment.hpp"
#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "image/decode.hpp"
#include "image/writer.hpp"
#include "render/devices.hpp"
#include "sampling/survey.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/text.hpp"

#include <cmath>

namespace kiln::flam3 {
namespace {

ImageFormat format_named(const std::string& name) {
    if (name == "png") return ImageFormat::png;
    if (name == "jpg") return ImageFormat::jpeg;
    if (name == "ppm") return ImageFormat::ppm;
    throw make_error("format must be png, jpg or ppm, got \"{}\"", excerpt(name));
}

Depth depth_of(int bits, ImageFormat format) {
    if (bits != 8 && bits != 16) throw make_error("bpc must be 8 or 16, got {}", bits);
    if (bits == 16 && format != ImageFormat::png) throw make_error("bpc=16 needs format=png");
    return bits == 8 ? Depth::eight : Depth::sixteen;
}

RenderOptions options_for(ImageFormat format) {
    // flam3's use_mem counts only the histogram, so scripts may give less than any render needs.
    constexpr double min_memory = 0x1p27, max_memory = 0x1p60;
    return {.seed = seed_from("isaac_seed"),
            .look = Look::flam3,
            .depth = depth_of(integer("bpc", 8), format),
            .transparent = integer("transparency", 0) != 0 && format == ImageFormat::png,
            .ignore_unknown = true,
            .fit = Fit::scale,
            .memory = variable("use_mem") ? std::size_t(std::clamp(real("use_mem", 0), min_memory, max_memory)) : 0};
}

Comment genome_comment(const Flame& flame, const Printer& printer) {
    return {std::string(genome_keyword), printer(without_private_text(flame))};
}

std::vector<Comment> comments_on(const Flame& flame, double seconds, ImageFormat format, const Printer& printer) {
    std::vector<Comment> comments{{"flam3_version", version()}};
    for (const auto& [key, name] : {std::pair{"flam3_nickname", "nick"}, {"flam3_url", "url"}, {"flam3_id", "id"}})
        if (const auto value = variable(name); value || format == ImageFormat::png)
            comments.push_back({key, value.value_or("")});
    const double samples =
        flame.sampling.quality * std::exp2(2 * flame.camera.zoom) * flame.camera.width * flame.camera.height;
    const SamplePlan plan(flame, Look::flam3, make_grid(flame, Look::flam3), {});
    comments.push_back({"flam3_error_rate", fmt::format("{:g}", bad_point_rate(plan))});
    comments.push_back({"flam3_samples", fmt::format("{:g}", samples)});
    comments.push_back({"flam3_time", std::to_string(i64(seconds))});
    comments.push_back(genome_comment(flame, printer));
    return comments;
}

} // namespace

Pictures::Pictures()
    : prefix_(variable("prefix").value_or("")), ending_(variable("format").value_or("png")), out_(variable("out")),
      format_(format_named(ending_)), options_(options_for(format_)),
      jpeg_quality_(std::clamp(integer("jpeg", 75), 1, 100)), bits_(integer("bits", 33)),
      threads_(integer("nthreads", 0)), quality_scale_(positive("qs", 1)), size_scale_(positive("ss", 1)),
      has_comments_(format_ != ImageFormat::ppm &&
                    integer(format_ == ImageFormat::png ? "enable_png_comments" : "enable_jpeg_comments", 1) == 1),
      verbose_(integer("verbose", 1) != 0) {
    if (out_) cli::keep_messages_out_of(*out_);
    constexpr int max_threads = 1024;
    if (bits_ != 32 && bits_ != 33 && bits_ != 64) throw make_error("bits must be 32, 33 or 64, got {}", bits_);
    if (threads_ < 0 || threads_ > max_threads)
        throw make_error("nthreads must be from 0 to {}, got {}", max_threads, threads_);
    if (variable("sub_batch_size")) orbit_length_ = integer("sub_batch_size", 0);
    if (positive("pixel_aspect", 1) != 1) warn("pixel_aspect is not honoured: pixels are square");
    warn_if_set("earlyclip", 0, "tone mapping follows the spatial filter");
    warn_if_set("apo_palette", 0, "all 256 colours are used");
    warn_if_set("insert_palette", {}, "no palette is painted on the picture");
}

Flame Pictures::adjusted(Flame flame) const {
    const auto scaled = [&](int side) {
        const double pixels = side * size_scale_;
        if (size_scale_ != 1 && (pixels < 1 || pixels >= limits::picture_side + 1))
            throw InputError(flame.info.location, "ss={} makes a side of {:g} pixels; it must be from 1 to {}",
                             size_scale_, pixels, limits::picture_side);
        return int(pixels);
    };
    flame.camera.width = scaled(flame.camera.width);
    flame.camera.height = scaled(flame.camera.height);
    flame.camera.scale *= size_scale_;
    flame.sampling.quality *= quality_scale_;
    const Flame plain;
    flame.sampling.orbit_length = orbit_length_.value_or(plain.sampling.orbit_length);
    flame.sampling.warm_up = plain.sampling.warm_up;
    flame.sampling.rand_range = plain.sampling.rand_range;
    flame.sampling.randomness = plain.sampling.randomness;
    flame.camera.view3d = plain.camera.view3d;
    if (bits_ == 32) flame.filter.estimator_radius = flame.filter.estimator_minimum = 0;
    return flame;
}

std::string Pictures::path(const std::string& stem) const { return out_.value_or(stem + '.' + ending_); }

std::string Pictures::numbered_path(i64 number) const { return path(fmt::format("{}{:05}", prefix_, number)); }

OutputGuard Pictures::make_guard() {
    OutputGuard guard(integer("force", 0) != 0);
    guard.add_input(variable("in").value_or("/dev/stdin"));
    return guard;
}

void Pictures::claim(OutputGuard& guard, const std::string& path) {
    // Several pictures may go to one stream, since none replaces another.
    if (file_to_replace(path)) return guard.claim(path, FileKind::picture);
    guard.check(path, FileKind::picture);
    check_writable(path);
}

void Pictures::check(const Flame& flame) const {
    check_format(format_, flame.camera.width, flame.camera.height);
    if (has_comments_) check_comments(format_, std::array{genome_comment(flame, printer_)});
}

StripSink Pictures::open(const std::string& path, const Flame& flame) const {
    return [this, path, flame, stopwatch = Stopwatch(),
            writer = std::shared_ptr<ImageWriter>()](const PictureStrip& strip) mutable {
        if (!writer) {
            ImageOptions file{.format = format_, .jpeg_quality = jpeg_quality_};
            if (has_comments_) file.comments = comments_on(flame, stopwatch.seconds(), format_, printer_);
            writer = std::make_shared<ImageWriter>(path, flame.camera.width, flame.camera.height, options_.depth, file);
        }
        writer->append(strip.image);
        if (strip.is_last) writer->finish();
    };
}

std::unique_ptr<Device> Pictures::open_device() const {
    OpenedDevice opened = kiln::open_device({.threads = threads_});
    if (verbose_ && !opened.notice.empty()) cli::say(opened.notice);
    opened.device->on_warning(show_warning);
    return std::move(opened.device);
}

void show_warning(const Warning& warning) { warn(warning.text()); }

} // namespace kiln::flam3
