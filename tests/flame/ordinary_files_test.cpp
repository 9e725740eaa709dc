// Files as people really have them: packed, pasted, in old encodings, or of another kind.

#include "flame/io/palette_pack.hpp"
#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "flame/samples.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace kiln::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

const std::string clean = "<flame name=\"Ann’s “sun” &amp; moon\" size=\"64 48\" scale=\"22\">\n"
                          "  <xform weight=\"1\" linear=\"1\" coefs=\"0.5 0 0 0.5 -0.5 -0.4\"/>\n"
                          "  <palette count=\"2\" format=\"RGB\">\n    FF0000\n    0000FF\n  </palette>\n</flame>\n";

std::string with_all(std::string text, std::initializer_list<std::pair<std::string, std::string>> replacements) {
    for (const auto& [from, to] : replacements)
        for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
            text.replace(at, from.size(), to);
    return text;
}

/// Each file's content is written `repeats` times over.
std::string packed(int format, int filter, const std::vector<std::pair<std::string, std::string>>& files,
                   const char* options = nullptr, std::size_t repeats = 1) {
    std::string bytes(4 << 20, '\0');
    std::size_t size = 0;
    archive* writer = archive_write_new();
    archive_write_set_format(writer, format);
    archive_write_add_filter(writer, filter);
    archive_write_set_options(writer, options);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
    for (const auto& [name, content] : files) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, la_int64_t(content.size() * repeats));
        archive_write_header(writer, entry);
        for (std::size_t i = 0; i < repeats; ++i) archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, size);
}

TEST(Pasted, ReadsAsTheCleanText) {
    const std::string escaped = with_all(clean, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
    for (const std::string& text :
         {with_all(clean, {{"=\"", "=“"}, {"\"", "”"}}), with_all(clean, {{"=\"", "=”"}, {"\"", "″"}}), escaped,
          "<html><p>Mine:</p>" + with_all(escaped, {{"\n", "<br />\n"}, {"  ", "&nbsp; "}}),
          with_all(clean, {{" scale", "\u00A0scale"}}), with_all(clean, {{" scale", " \u00A0scale"}}),
          with_all(clean, {{"  ", "\u00A0\u00A0"}, {"64 48", "64\u00A048"}, {"-0", "−0"}, {"FF00", "FF\u200B00"}}),
          "Ann wrote:\n> " + with_all(clean, {{"\n", "\n> "}}), ">> " + with_all(clean, {{"\n", "\r\n> > "}})}) {
        const FlameFile file = parse(text);
        EXPECT_EQ(to_xml(file.flame(0)), to_xml(parse(clean).flame(0))) << text;
        EXPECT_EQ(file.form(), FileForm::repaired_text);
        EXPECT_EQ(parse(file.with_flames({})).form(), FileForm::text);
    }
    const FlameFile with_prose = parse("Paste from <flame> to </flame> – it’s “easy”:\n" + clean);
    EXPECT_EQ(with_prose.size(), 1);
    EXPECT_EQ(with_prose.form(), FileForm::text);
    EXPECT_EQ(with_prose.flame(0).info.location.line, 2);
    EXPECT_THAT(refusal([] { parse(with_all(clean, {{"=", "=3D"}})); }), HasSubstr("quoted-printable"));
}

TEST(Encodings, ADeclarationIsHonouredAndAStrayByteSpoilsNothing) {
    const auto name = [](std::string_view encoding, std::string_view bytes) {
        return parse(fmt::format("<?xml version='1.0' encoding='{}'?><flame name='{}'/>", encoding, bytes)).name(0);
    };
    EXPECT_EQ(name("windows-1251", "\xCE\xE3\xEE\xED\xFC"), "Огонь");
    for (const char* mistyped : {"<?xml version='1.0' encoding='cp1251'>", "<?xml version=1.0 encoding='cp1251'?>"})
        EXPECT_EQ(parse(mistyped + flame_xml("name='\xCE\xE3'")).name(0), "Ог") << mistyped;
    EXPECT_EQ(name("Shift_JIS", "\x89\x8A"), "炎");
    for (const char* wrong : {"ISO-8859-1", "UTF-16", "nonsense"}) EXPECT_EQ(name(wrong, "Café"), "Café");
    for (const char* wrong : {"utf-8", "UTF-16", "nonsense"}) EXPECT_EQ(name(wrong, "Caf\xE9"), "Café");
    const FlameFile mixed = parse("<flame name='Été 炎'/><flame name='Caf\xE9'/>");
    EXPECT_EQ(mixed.name(0) + mixed.name(1), "Été 炎Café");
}

TEST(Archives, GiveTheFlamesOfAllTheirFiles) {
    const std::vector<std::pair<std::string, std::string>> files = {
        {"pack/a.flame", clean},
        {"read me.txt", "Enjoy <3"},
        {"a.png", flame_xml("name='not this'").insert(0, "\x89PNG")},
        {"b", flame_xml("name='\xE9'", "<xform weight='x'/>")}};
    for (const std::string& bytes : {packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, files),
                                     packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, files, "compression=store"),
                                     packed(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE, files),
                                     packed(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP, files)}) {
        const FlameFile file = FlameFile::parse(bytes, "pack");
        ASSERT_EQ(file.size(), 2);
        EXPECT_EQ(file.form(), FileForm::container);
        EXPECT_EQ(file.xml(0), parse(clean).xml(0));
        EXPECT_THAT(refusal([&] { file.flame(1); }), testing::StartsWith("pack/b:2: weight must be"));
        EXPECT_EQ(parse(file.with_flames({})).name(1), "é");
    }
    const std::string gzip = packed(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, {{"a", clean}});
    EXPECT_EQ(parse(gzip).with_flames({}), clean);
    EXPECT_THAT(refusal([&] { parse(gzip.substr(0, 60)); }), HasSubstr("the archive cannot be read"));

    const std::string gradients = packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                                         {files[0], {"a.ugr", "Red {\ngradient:\nindex=0 color=255\n}"}});
    EXPECT_EQ(parse_palette_pack(gradients, "pack").at(0).name, "Red");
}

TEST(Archives, PastTheLimitAreRefused) {
    const std::string mebibyte(1 << 20, ' ');
    const std::string bytes = packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, {{"a", mebibyte}, {"b", mebibyte}},
                                     "compression-level=1", (limits::inflated_bytes >> 21) + 1);
    EXPECT_THAT(refusal([&] { parse(bytes); }), HasSubstr("more than the limit of 256 MiB"));
}

TEST(OtherFiles, AreToldWhatTheyAre) {
    const std::vector<std::pair<std::string, const char*>> cases = {
        {"\xFF\xD8\xFF\xE0", "a JPEG picture"},
        {"<?xml version='1.0'?>\n<world><IFS name='a'/></world>", "Chaotica"},
        {"Red {\ngradient:\nindex=0 color=255\n}", "gradients"},
        {"{\\rtf1 " + clean, "RTF"},
        {"Rar!\x1A\x07" + clean, "RAR"},
        {"<!DOCTYPE html><html>Log in</html>", "a web page"},
        {"version https://git-lfs.github.com/spec/v1", "git lfs pull"},
        {plain_xform + "</flame>", "cut off"},
        {"Dear Ann,", "starts \"Dear Ann,\""},
        {"\1\2\3\0\4"s, "not text"},
        {packed(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, {{"a.chaos", "<IFS/>"}}), "a.chaos is a Chaotica world"}};
    for (const auto& sample : cases) EXPECT_THAT(refusal([&] { parse(sample.first); }), HasSubstr(sample.second));
}

TEST(OtherFiles, ANulByteIsNamed) {
    EXPECT_THAT(refusal([] { flame_with("", "<!-- \0 -->"s); }), HasSubstr("a.flame:2: broken XML: there is a NUL"));
}

TEST(OtherFiles, AJpegFromFlam3GivesItsFlame) {
    const std::string comment = "flam3_genome: " + flame_xml("name='a'");
    const FlameFile file = parse("\xFF\xD8\xFF\xFE\0"s + char(comment.size() + 2) + comment + "\xFF\xD9");
    EXPECT_EQ(file.flame(0).info.name, "a");
    EXPECT_EQ(file.form(), FileForm::container);
}

TEST(OtherPrograms, SpacePaddedHexIsRead) {
    std::string padded, zeros;
    for (int byte = 0; byte < 3 * 256; ++byte) {
        padded += fmt::format("{}{:2x}", byte % 24 == 0 ? "\n      " : "", byte * 7 % 40);
        zeros += fmt::format("{}{:02x}", byte % 24 == 0 ? "\n      " : "", byte * 7 % 40);
    }
    const auto palette = [](const std::string& hex) {
        return flame_with("", "<palette count='256' format='RGB'>" + hex + "\n</palette>").first_layer().palette;
    };
    EXPECT_EQ(palette(padded), palette(zeros));
    EXPECT_THAT(refusal([&] { palette(zeros.erase(20, 1)); }), HasSubstr("hex digits"));
}

TEST(OtherPrograms, OldAndOddSpellingsAreRead) {
    const Flame flame = flame_with("", "<xform var='0 0 2' log_='3' NOTE_modded_for_jwildfire_workflow='4.9E-322'/>");
    EXPECT_TRUE(flame.unsupported().empty());
    EXPECT_THAT(to_xml(flame), HasSubstr(R"(spherical="2" log="3")"));
}

} // namespace
} // namespace kiln::test
