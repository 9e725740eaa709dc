#include "flame/io/file_texts.hpp"

#include "flame/io/archive.hpp"
#include "flame/io/file_kinds.hpp"
#include "flame/io/pasted_text.hpp"
#include "image/decode.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

namespace kiln {
namespace {

/// Decodes the bytes and adds them to the file's texts. Returns whether the text had to be repaired.
bool add_text(FileTexts& file, std::string_view bytes, const std::string& name) {
    const std::string encoding = encoding_of(bytes);
    std::string text = decode(bytes, encoding);
    if (const std::size_t flame = text.find("<flame ");
        flame != not_found && std::string_view(text).substr(flame, 40).find("=3D\"") != not_found)
        throw InputError({name},
                         "this is a mail's raw source (quoted-printable); copy the flame from the mail program");
    const bool repaired = repair_pasted_text(text);
    std::string other_bytes = repaired ? encode(text, encoding) : std::string(bytes == text ? "" : bytes);
    // Encoding may have turned a character into a reference, and the text must match the bytes.
    if (repaired) text = decode(other_bytes, encoding);
    file.texts.push_back({SourceText(std::move(text), name), encoding, std::move(other_bytes)});
    return repaired;
}

/// flam3 puts the flame in a comment segment: FF FE, a length of two bytes that counts itself, and "keyword: text".
/// Searching for that, instead of parsing the JPEG, recovers the flame from a damaged picture too.
std::optional<std::string> jpeg_genome(std::string_view jpeg) {
    const std::string start = fmt::format("{}: ", genome_keyword);
    const std::size_t at = jpeg.find(start);
    if (at == not_found || at < 4 || jpeg.substr(at - 4, 2) != "\xFF\xFE") return std::nullopt;
    const std::size_t length = static_cast<unsigned char>(jpeg[at - 2]) << 8 | static_cast<unsigned char>(jpeg[at - 1]);
    if (length < 2 + start.size()) return std::nullopt;
    return std::string(jpeg.substr(at + start.size(), length - 2 - start.size()));
}

} // namespace

FileTexts read_texts(std::string_view bytes, const std::string& name) {
    FileTexts file{.form = FileForm::container};
    if (is_archive(bytes)) {
        for (ArchivedFile& archived : unpack(bytes, name)) {
            const std::string content = std::move(archived.bytes);
            if (!content.empty() && !is_binary(content) && !is_archive(content)) add_text(file, content, archived.name);
        }
    } else if (const auto genome = is_jpeg(bytes) ? jpeg_genome(bytes) : picture_comment(bytes, genome_keyword, name)) {
        file.is_picture = true;
        if (!is_jpeg(bytes)) file.recipe = picture_comment(bytes, recipe_keyword, name);
        add_text(file, *genome, name);
    } else if (is_png(bytes) || is_exr(bytes)) {
        throw InputError({name}, "this {} carries no flame: it has no {} text", is_png(bytes) ? "PNG" : "EXR",
                         genome_keyword);
    } else if (is_binary(bytes)) {
        refuse_without_flames(bytes, file, name);
    } else {
        file.form = add_text(file, bytes, name) ? FileForm::repaired_text : FileForm::text;
    }
    return file;
}

void refuse_without_flames(std::string_view bytes, const FileTexts& file, const std::string& name) {
    if (bytes.empty()) throw InputError({name}, "the file is empty");
    if (is_archive(bytes)) {
        for (const FileText& text : file.texts) {
            const std::string_view kind = kind_of_file(text.bytes());
            if (!kind.empty())
                throw InputError({name}, "the archive holds no flame file; {} is {}", text.source.name(), kind);
        }
        throw InputError({name}, "the archive holds no flame file; pictures and archives inside it are not searched");
    }
    const std::string_view kind = kind_of_file(file.texts.empty() ? bytes : file.texts.front().bytes());
    if (!kind.empty()) throw InputError({name}, "not a flame file: it is {}", kind);
    const std::string_view text = trimmed(file.texts.front().source.text());
    if (text.find('\0') != not_found) throw InputError({name}, "not a flame file: it is not text");
    throw InputError({name}, "not a flame file: it has no <flame> element, and starts \"{}\"",
                     excerpt(truncated(text, 40)));
}

} // namespace kiln
