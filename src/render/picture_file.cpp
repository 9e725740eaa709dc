#include "render/picture_file.hpp"

#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "render/recipe.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

std::string shared_genome(const Flame& flame) { return to_xml(without_private_text(flame)); }

ImageOptions image_options(const std::filesystem::path& path, const Flame& flame, const RenderSettings& settings,
                           Metadata metadata) {
    const ImageFormat format = format_of(path);
    ImageOptions options{.format = format};
    for (const int channel : {0, 1, 2})
        options.background[channel] = u8(std::lround(255 * std::clamp(flame.tone.background[channel], 0.0, 1.0)));
    if (metadata == Metadata::none || !holds_comments(format)) return options;
    std::string genome = shared_genome(flame);
    options.comments.push_back({std::string(recipe_keyword), recipe_text(flame, settings, genome)});
    if (holds_genome(format)) options.comments.push_back({std::string(genome_keyword), std::move(genome)});
    return options;
}

} // namespace

void fit_to_file(RenderSettings& settings, const std::filesystem::path& path, const Flame& flame,
                 std::optional<int> bits, Metadata metadata) {
    const ImageFormat format = format_of(path);
    check_format(format, flame.camera.width, flame.camera.height);
    if (bits || format != ImageFormat::png || settings.depth != Depth::sixteen) settings.depth = depth_for(path, bits);
    settings.transparent = settings.transparent && holds_alpha(format);
    try {
        check_comments(format, image_options(path, flame, settings, metadata).comments);
    } catch (const Error& error) {
        throw make_error("cannot write {} with its metadata: {}", path.string(), error.what());
    }
}

void write_picture(const std::filesystem::path& path, const Image& image, const Flame& flame,
                   const RenderSettings& settings, Metadata metadata) {
    write_image(path, image, {}, image_options(path, flame, settings, metadata));
}

bool may_show(std::string_view file_bytes, const Flame& flame, const RenderSettings& settings) {
    const std::string genome = shared_genome(flame);
    if (const auto recipe = picture_comment(file_bytes, recipe_keyword))
        return *recipe == recipe_text(flame, settings, genome);
    if (is_jpeg(file_bytes) || !picture_comment(file_bytes, genome_keyword)) return true;
    // Another program, or a Kiln from before recipes, may have spelt the same flame differently, or without its credit.
    const auto respelt = [](std::string_view text) {
        Flame read = FlameFile::parse(text, {}).flame(0, ReadAs::drawn);
        read.info.other_attributes.clear();
        read.blend = {};
        return shared_genome(read);
    };
    return respelt(file_bytes) == respelt(genome);
}

void PictureFile::take(const PictureRows& rows) {
    const Stopwatch stopwatch;
    flame_.sampling.quality = rows.quality;
    if (!writer_)
        writer_.emplace(path_, flame_.camera.width, flame_.camera.height, rows.image.depth, "",
                        image_options(path_, flame_, settings_, metadata_));
    writer_->append(rows.image, rows.first_row, rows.rows);
    if ((rows_left_ -= rows.rows) == 0) writer_->finish();
    seconds_ += stopwatch.seconds();
}

} // namespace kiln
