#include "render/picture_file.hpp"

#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "image/decode.hpp"
#include "image/writer.hpp"
#include "render/picture.hpp"
#include "render/recipe.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

std::string shared_genome(const Flame& flame) { return to_xml(without_private_text(flame)); }

ImageOptions image_options(const std::filesystem::path& path, const Flame& flame, const RenderOptions& options,
                           Metadata metadata) {
    const ImageFormat format = format_of(path);
    ImageOptions file{.format = format};
    for (const int channel : {0, 1, 2})
        file.background[channel] = u8(std::lround(255 * std::clamp(flame.tone.background[channel], 0.0, 1.0)));
    if (metadata == Metadata::none || !holds_comments(format)) return file;
    std::string genome = shared_genome(flame);
    file.comments.push_back({std::string(recipe_keyword), recipe_text(flame, options, genome)});
    if (holds_genome(format)) file.comments.push_back({std::string(genome_keyword), std::move(genome)});
    return file;
}

} // namespace

void fit_to_file(RenderOptions& options, const std::filesystem::path& path, const Flame& flame, std::optional<int> bits,
                 Metadata metadata) {
    const ImageFormat format = format_of(path);
    check_format(format, flame.camera.width, flame.camera.height);
    if (bits || format != ImageFormat::png || options.depth != Depth::sixteen) options.depth = depth_for(path, bits);
    options.transparent = options.transparent && holds_alpha(format);
    if (options.memory > 0 && needs_whole_picture(format)) {
        // The encoder's copy of all the pixels comes out of the cap.
        const std::size_t whole = std::size_t(4) * flame.camera.width * flame.camera.height;
        if (whole >= options.memory)
            throw make_error(
                "cannot write {} within the cap on memory: BMP and TGA need the whole picture, {} MiB; PNG does not",
                path.string(), divide_up(whole, std::size_t(1) << 20));
        options.memory -= whole;
    }
    try {
        check_comments(format, image_options(path, flame, options, metadata).comments);
    } catch (const Error& error) {
        throw make_error("cannot write {} with its metadata: {}", path.string(), error.what());
    }
}

StripSink picture_file(std::filesystem::path path, Flame flame, RenderOptions options, Metadata metadata) {
    return [path = std::move(path), flame = std::move(flame), options = std::move(options), metadata,
            writer = std::shared_ptr<ImageWriter>()](const PictureStrip& strip) mutable {
        flame.sampling.quality = strip.quality;
        if (!writer)
            writer = std::make_shared<ImageWriter>(path, flame.camera.width, flame.camera.height, strip.image.depth,
                                                   image_options(path, flame, options, metadata));
        writer->append(strip.image);
        if (strip.is_last) writer->finish();
    };
}

void Picture::save(const std::filesystem::path& file, Metadata metadata) const {
    write_image(file, image(), image_options(file, data_->flame, data_->options, metadata));
}

bool may_show(std::string_view file_bytes, const Flame& flame, const RenderOptions& options) {
    const std::string genome = shared_genome(flame);
    if (const auto recipe = picture_comment(file_bytes, recipe_keyword))
        return *recipe == recipe_text(flame, options, genome);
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

} // namespace kiln
