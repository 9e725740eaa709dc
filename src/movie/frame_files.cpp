#include "movie/frame_files.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "image/decode.hpp"
#include "image/format.hpp"

#include <ImfRgbaFile.h>

#include <cstdio>

namespace kiln {
namespace {

std::string bytes_of(const std::filesystem::path& path) { return read_file(path, ~std::size_t(0)); }

bool is_whole_png(const std::string& bytes) {
    return bytes.ends_with("IEND\xAE\x42\x60\x82") && decode_png(bytes).width > 0;
}

bool is_whole_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8") && bytes.ends_with("\xFF\xD9"); }

bool is_whole_ppm(const std::string& bytes) {
    unsigned width = 0, height = 0;
    int header = 0;
    return std::sscanf(bytes.c_str(), "P6 %9u %9u 255%n", &width, &height, &header) == 2 && header > 0 &&
           bytes.size() == header + 1 + u64(3) * width * height;
}

bool is_whole_exr(const std::filesystem::path& path) {
    Imf::RgbaInputFile file(path.c_str());
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(window.size().x + 1);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    file.readPixels(window.min.y, window.max.y);
    return file.isComplete();
}

} // namespace

FrameNames::FrameNames(const std::string& pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::string_view rest = std::string_view(pattern).substr(at);
        if (!rest.starts_with('%') || rest.starts_with("%%")) {
            (has_number_ ? after_ : before_) += rest[0];
            if (rest.starts_with('%')) ++at;
            continue;
        }
        const std::size_t end = rest.find_first_not_of("0123456789", 1);
        constexpr std::size_t longest_width = 3;
        if (has_number_ || end > 1 + longest_width || rest[end] != 'd')
            throw Error("\"{}\" may have one %d or %05d for the frame's number; write %% for a per cent sign",
                        excerpt(pattern));
        if (end > 1) digits_ = std::stoi(std::string(rest.substr(1, end - 1)));
        has_number_ = true;
        at += end;
    }
}

std::filesystem::path FrameNames::of(i64 frame) const {
    return has_number_ ? fmt::format("{}{:0{}}{}", before_, frame, digits_, after_) : before_;
}

bool is_whole_picture(const std::filesystem::path& path) try {
    if (!std::filesystem::is_regular_file(path)) return false;
    switch (format_of(path)) {
    case ImageFormat::png: return is_whole_png(bytes_of(path));
    case ImageFormat::jpeg: return is_whole_jpeg(bytes_of(path));
    case ImageFormat::ppm: return is_whole_ppm(bytes_of(path));
    default: return is_whole_exr(path);
    }
} catch (const std::exception&) {
    return false;
}

} // namespace kiln
