#include "flame/io/file_kinds.hpp"

#include "util/text.hpp"

#include <string>

namespace kiln {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view mark, kind;
    std::size_t offset = 0;
};

constexpr Signature byte_signatures[] = {
    {"\x89PNG", "a PNG picture"},
    {"\x76\x2F\x31\x01", "an EXR picture"},
    {"\xFF\xD8\xFF", "a JPEG picture that carries no flame"},
    {"GIF8", "a GIF picture"},
    {"II*\0"sv, "a TIFF picture"},
    {"MM\0*"sv, "a TIFF picture"},
    {"WEBPVP8", "a WebP picture", 8},
    {"8BPS", "a Photoshop picture"},
    {"P6\n", "a PPM picture"},
    {"ftyp", "an MP4 video or a HEIF picture", 4},
    {"\x1A\x45\xDF\xA3", "a Matroska or WebM video"},
    {"%PDF-", "a PDF document; copy the flame's text out of it"},
    {"{\\rtf", "an RTF document; save it as plain text"},
    {"\xD0\xCF\x11\xE0", "an office document; save it as plain text"},
    {"7z\xBC\xAF", "a 7z archive; unpack it first"},
    {"Rar!\x1A", "a RAR archive; unpack it first"},
    {"\xFD\x37zXZ", "an xz archive; unpack it first"},
    {"1AY&SY", "a bzip2 archive; unpack it first", 4},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive; unpack it first"},
    {"\177ELF", "a program"},
    {"MZ\x90\0"sv, "a Windows program or an Apophysis plugin"},
    {"MZP\0"sv, "a Windows program or an Apophysis plugin"},
    {"\0\5\x16\7"sv, "the attributes that macOS keeps beside a file"},
    // A checkpoint's flame is inside JSON, and would otherwise be reported as broken XML.
    {"\x89KILN", "a checkpoint; only kiln render, merge and info read one, and not from a pipe"},
};

/// Words, in lower case, that identify a text without flames if they occur near its start. The first match counts.
constexpr Signature text_signatures[] = {
    {"<ifs", "a Chaotica world, which Kiln does not read"},
    {"git-lfs.github.com/spec", "a Git LFS pointer; fetch the file itself with git lfs pull"},
    {"<html", "a web page; download the flame file itself"},
    {"<!doctype html", "a web page; download the flame file itself"},
    {"<svg", "an SVG picture"},
    {"mapping:", "an Ultra Fractal parameter set, which Kiln does not read"},
    {"gradient:", "a pack of gradients, which the viewer's palette browser opens"},
    {"<palettes", "a pack of palettes, which the viewer's palette browser opens"},
    {"mandelbulb3dv", "a Mandelbulb 3D parameter set, which Kiln does not read"},
    {"content-transfer-encoding:", "a mail; save its attachment, or copy the flame from the mail program"},
    {"<xform", "xforms with no <flame> around them; the start may have been cut off"},
};

std::string_view kind_by_first_bytes(std::string_view bytes) {
    for (const auto& [mark, kind, offset] : byte_signatures)
        if (bytes.size() > offset && bytes.substr(offset).starts_with(mark)) return kind;
    const bool is_bmp = bytes.starts_with("BM") && bytes.size() > 10 && bytes.substr(6, 4) == "\0\0\0\0"sv;
    return is_bmp ? "a BMP picture" : "";
}

} // namespace

bool is_binary(std::string_view bytes) { return !kind_by_first_bytes(bytes).empty(); }

std::string_view kind_of_file(std::string_view bytes) {
    if (const std::string_view kind = kind_by_first_bytes(bytes); !kind.empty()) return kind;
    const std::string start = lower_case(to_utf8(bytes.substr(0, 1 << 16)));
    for (const Signature& signature : text_signatures)
        if (start.find(signature.mark) != std::string::npos) return signature.kind;
    return trimmed(start).starts_with('{') ? "JSON" : "";
}

} // namespace kiln
