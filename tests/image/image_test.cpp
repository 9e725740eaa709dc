#include "image/decode.hpp"
#include "support/picture_bytes.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <ImfRgbaFile.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <png.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <random>
#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using test::picture_bytes, test::with_genome, testing::HasSubstr;

auto fails_with(const char* text) { return testing::ThrowsMessage<Error>(HasSubstr(text)); }
std::string contents(const fs::path& path) { return read_file(path, 1 << 24); }
long count_files(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

std::string encode_png(const Image& image, const std::string& genome = {}) {
    return picture_bytes("a.png", image, genome.empty() ? ImageOptions{} : with_genome(genome));
}

std::optional<std::string> genome_in(std::string_view file, const std::string& name = {}) {
    return picture_comment(file, genome_keyword, name);
}

Image strip_of(const Image& image, int top, int rows) {
    const auto first = image.rgba.begin() + top * image.row_bytes();
    return {image.width, rows, {first, first + rows * image.row_bytes()}, image.depth};
}

Image noise(int width, int height, unsigned levels, Depth depth = Depth::eight) {
    std::mt19937 random(1);
    Image image = blank_image(width, height, depth);
    for (u8& byte : image.rgba) byte = random() % levels;
    return image;
}

/// As another library reads it.
std::vector<u8> pixels_of(const fs::path& path, Depth depth) {
    if (depth == Depth::half) {
        Imf::RgbaInputFile file(path.c_str());
        const Imath::V2i last = file.dataWindow().max;
        Image image = blank_image(last.x + 1, last.y + 1, depth);
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(image.rgba.data()), 1, image.width);
        file.readPixels(0, last.y);
        return image.rgba;
    }
    const std::string bytes = contents(path);
    if (depth == Depth::eight) return (is_jpeg(bytes) ? decode_jpeg(bytes) : decode_png(bytes)).rgba;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file.get());
    png_read_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    std::vector<u8> pixels;
    for (const u8* row : std::span(png_get_rows(png, info), png_get_image_height(png, info)))
        pixels.insert(pixels.end(), row, row + png_get_rowbytes(png, info));
    png_destroy_read_struct(&png, &info, nullptr);
    return pixels;
}

constexpr std::size_t end_of_png_header = 33 + 13; // With the sRGB chunk.

std::string big_endian(u32 value) { return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)}; }

std::string ztxt_chunk(const std::string& key, const std::string& text) {
    std::string packed(compressBound(text.size()), '\0');
    uLongf size = packed.size();
    compress2(reinterpret_cast<u8*>(packed.data()), &size, reinterpret_cast<const u8*>(text.data()), text.size(), 1);
    const std::string typed = "zTXt" + key + std::string(2, '\0') + packed.substr(0, size);
    return big_endian(typed.size() - 4) + typed +
           big_endian(crc32(0, reinterpret_cast<const u8*>(typed.data()), typed.size()));
}

std::string png_with(const std::string& chunks) {
    return encode_png(noise(9, 9, 256)).insert(end_of_png_header, chunks);
}

long peak_kilobytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/// While it lasts, no file grows past a size.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit small{bytes, usual_.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

private:
    rlimit usual_{};
};

constexpr std::array deep_and_shallow{std::pair{"a.png", Depth::eight}, std::pair{"a.png", Depth::sixteen},
                                      std::pair{"a.exr", Depth::half}};

TEST(ImageWriter, KeepsEveryBitAndTheGenomeWhateverTheStrips) {
    const test::ScratchFolder folder;
    const std::string genome = "<flame name=\"Żółw\"/>";
    for (const auto& [name, depth] : deep_and_shallow) {
        const fs::path path = folder / name;
        const Image image = noise(301, 257, 100, depth);
        std::set<std::string> files;
        for (const int rows : {1, 100, 257}) {
            ImageWriter writer(path, image.width, image.height, depth, with_genome(genome));
            for (int top = 0; top < image.height; top += rows)
                writer.append(strip_of(image, top, std::min(rows, image.height - top)));
            writer.finish();
            files.insert(contents(path));
        }
        ASSERT_EQ(files.size(), 1) << name;
        EXPECT_TRUE(pixels_of(path, depth) == image.rgba) << name;
        EXPECT_EQ(genome_in(*files.begin(), name), genome);
        EXPECT_EQ(genome_in(start_of_large_picture(path, 1000).value(), name), genome);
        if (depth != Depth::half) decode_png(*files.begin()); // Which tests the checksums.

        write_image(path, image);
        EXPECT_TRUE(pixels_of(path, depth) == image.rgba) << name;
        EXPECT_EQ(genome_in(contents(path), name), std::nullopt);
    }
}

TEST(ImageWriter, LeavesTheOldFileUnlessItFinishes) {
    for (const auto& [name, depth] : deep_and_shallow) {
        const test::ScratchFolder folder;
        const fs::path path = folder.write(name, "old");
        const Image strip = noise(50, 20, 256, depth);
        {
            ImageWriter writer(path, 50, 30, depth);
            writer.append(strip);
            EXPECT_THAT([&] { writer.append(strip); }, fails_with("do not fit the picture's last 10"));
            EXPECT_THAT([&] { writer.append(noise(49, 1, 1, strip.depth)); }, fails_with("width or depth"));
            EXPECT_THAT([&] { writer.finish(); }, fails_with("lacks its last 10 rows"));
        }
        {
            const FullDisk full(2000);
            EXPECT_THAT([&] { write_image(path, strip); }, fails_with("File too large"));
        }
        EXPECT_EQ(contents(path), "old");
        EXPECT_EQ(count_files(folder.path()), 1);
    }
}

TEST(ImageWriter, WritesPpmAndJpegOverBlack) {
    const test::ScratchFolder folder;
    const Image image{1, 2, {'a', 'b', 'c', 255, 200, 250, 255, 51}};
    for (const char* name : {"a.ppm", "a.jpg"}) {
        ImageWriter writer(folder / name, 1, 2, Depth::eight);
        for (const int row : {0, 1}) writer.append(strip_of(image, row, 1));
        writer.finish();
    }
    EXPECT_EQ(contents(folder / "a.ppm"), "P6\n1 2\n255\nabc(23");
    EXPECT_EQ(contents(folder / "a.jpg"), picture_bytes("a.jpg", image));
}

TEST(ImageOptions, GiveTheFormatTheCommentsAndTheQuality) {
    using namespace std::string_literals;
    const test::ScratchFolder folder;
    const Image image = noise(40, 40, 256);
    const auto file = [&](ImageFormat format, int quality) {
        write_image(folder / "a", image, {format, {{"who", "me"}, {"long", std::string(70'000, 'x')}}, quality});
        EXPECT_EQ(pixels_of(folder / "a", Depth::eight).size(), image.rgba.size());
        return contents(folder / "a");
    };
    EXPECT_THAT(file(ImageFormat::png, 1), HasSubstr("tEXtwho\0me"s));
    EXPECT_THAT(file(ImageFormat::jpeg, 50), HasSubstr("\xFF\xFE\0\x09who: me"s));
    EXPECT_LT(file(ImageFormat::jpeg, 50).size(), file(ImageFormat::jpeg, 80).size());
}

TEST(Depth, MustSuitTheFormat) {
    EXPECT_EQ(depth_for("a.png"), Depth::eight);
    EXPECT_EQ(depth_for("a.png", 16), Depth::sixteen);
    EXPECT_EQ(depth_for("a.EXR"), Depth::half);
    EXPECT_EQ(depth_for("a.exr", 16), Depth::half);
    EXPECT_THAT([] { depth_for("a.exr", 8); }, fails_with("EXR does not take 8 bits"));
    EXPECT_THAT([] { depth_for("a.jpg", 16); }, fails_with("JPEG does not take 16 bits"));
    EXPECT_THAT([] { write_image("a.png", noise(1, 1, 1, Depth::half)); }, fails_with("PNG does not take half-float"));
}

TEST(Exr, DamageIsNamed) {
    const test::ScratchFolder folder;
    write_image(folder / "a.exr", noise(9, 9, 100, Depth::half), with_genome("<flame/>"));
    std::string exr = contents(folder / "a.exr");
    const std::size_t genome = exr.find("<flame/>");
    for (std::size_t size = 4; size < genome + 8; ++size)
        EXPECT_THAT([&] { genome_in(exr.substr(0, size), "a.exr"); }, fails_with("a.exr: the EXR is damaged")) << size;
    exr[genome - 1] = 0x70; // The top byte of its length.
    EXPECT_THAT([&] { genome_in(exr); }, fails_with("damaged"));
}

TEST(Png, KeepsEveryPixel) {
    // 1x131072 fills its compressed pieces exactly, which leaves the last one empty.
    for (const auto& [width, height] : {std::pair(1, 1), {33, 17}, {640, 360}, {1, 131072}})
        for (const unsigned levels : {1, 3, 256}) {
            const Image image = noise(width, height, levels), back = decode_png(encode_png(image, "<flame/>"));
            EXPECT_EQ(back.width, width);
            EXPECT_TRUE(back.rgba == image.rgba) << width << "x" << height << ", " << levels << " levels";
        }
}

TEST(Png, CarriesItsGenomeBeforeOrAfterThePixels) {
    const std::string genome = "<flame name=\"Żółw\"/>" + std::string(100'000, ' ');
    const std::string plain = encode_png(noise(9, 9, 256)), carrying = encode_png(noise(9, 9, 256), genome);
    EXPECT_EQ(genome_in(carrying), genome);
    EXPECT_EQ(genome_in(plain), std::nullopt);

    std::string rearranged = plain;
    rearranged.insert(plain.size() - 12, carrying.substr(end_of_png_header, carrying.size() - plain.size()));
    EXPECT_EQ(genome_in(rearranged), genome);
}

TEST(Png, DamageIsNamed) {
    const std::string cut = encode_png(noise(9, 9, 256)).substr(0, 100);
    EXPECT_THAT([&] { genome_in(cut, "a.png"); }, fails_with("a.png: the PNG is damaged"));
    EXPECT_THAT([&] { decode_png(cut, "a.png"); }, fails_with("a.png: the PNG is damaged"));
}

TEST(Png, AFalseChunkLengthTakesNoMemory) {
    std::string png = encode_png(noise(9, 9, 256), "<flame/>");
    png[end_of_png_header] = 0x20; // The genome now claims 512 MiB.
    const long before = peak_kilobytes();
    EXPECT_THAT([&] { genome_in(png); }, fails_with("ends too early"));
    EXPECT_THAT([&] { decode_png(png); }, fails_with("damaged"));
    EXPECT_LT(peak_kilobytes() - before, 100'000);
}

TEST(Png, InflatesOnlyTheTextThatIsWantedAndOnlyUpToALimit) {
    const std::string bulk = ztxt_chunk("Comment", std::string(7 << 20, ' '));
    std::string chunks;
    for (int count = 0; count < 100; ++count) chunks += bulk;
    const std::string png = png_with(chunks + ztxt_chunk("flam3_genome", "<flame/>"));
    const long before = peak_kilobytes();
    EXPECT_EQ(genome_in(png), "<flame/>");
    EXPECT_EQ(decode_png(png).width, 9);
    EXPECT_LT(peak_kilobytes() - before, 100'000);

    const std::string large(9 << 20, ' '), too_large(max_png_text_bytes + 1, ' ');
    EXPECT_TRUE(genome_in(encode_png(noise(1, 1, 1), large)) == large);
    EXPECT_THAT([&] { encode_png(noise(1, 1, 1), too_large); }, fails_with("limit of 64 MiB"));
    EXPECT_THAT([&] { genome_in(png_with(ztxt_chunk("flam3_genome", too_large))); }, fails_with("limit of 64 MiB"));
}

TEST(Png, DeclaresItsColoursAndKeepsUtf8OutOfLatin1Chunks) {
    const std::string polish = "<flame name=\"Żółw\"/>";
    ImageOptions options = with_genome(polish);
    options.comments.push_back({"who", "Żółw"});
    const std::string ascii = encode_png(noise(1, 1, 1), "<flame/>"),
                      wide = picture_bytes("a.png", noise(1, 1, 1), options);
    EXPECT_THAT(ascii, testing::AllOf(HasSubstr("sRGB"), HasSubstr("zTXtflam3_genome")));
    EXPECT_THAT(wide, testing::AllOf(HasSubstr("iTXtflam3_genome"), HasSubstr("iTXtwho")));
    EXPECT_EQ(picture_comment(wide, "who"), "Żółw");
    EXPECT_EQ(genome_in(png_with(ztxt_chunk("flam3_genome", polish))), polish);
}

TEST(Jpeg, LaysThePictureOverItsBackground) {
    Image image{16, 8, {}};
    for (int i = 0; i < 16 * 8; ++i) image.rgba.insert(image.rgba.end(), {200, 100, 50, u8(i % 16 < 8 ? 255 : 51)});
    const test::ScratchFolder folder;
    write_image(folder / "a.JPG", image, {.comments = {{"who", "me"}}, .background = {100, 100, 100}});
    const Image back = decode_jpeg(contents(folder / "a.JPG"));
    ASSERT_EQ(back.width, 16);
    for (int channel = 0; channel < 3; ++channel) {
        EXPECT_NEAR(back.rgba[channel], 200 >> channel, 2);
        EXPECT_NEAR(back.rgba[4 * 15 + channel], 80 + (40 >> channel), 2);
    }
    EXPECT_EQ(picture_comment(contents(folder / "a.JPG"), "who"), "me");
    EXPECT_THAT([&] { decode_jpeg(picture_bytes("a.jpg", image).substr(0, 50), "a.jpg"); },
                fails_with("a.jpg: the JPEG is damaged"));
}

TEST(Jpeg, KeepsANoisyPictureThatFillsManyBuffers) {
    Image image = noise(300, 200, 256);
    for (std::size_t at = 3; at < image.rgba.size(); at += 4) image.rgba[at] = 255;
    const Image back = decode_jpeg(picture_bytes("a.jpg", image, {.jpeg_quality = 100}));
    EXPECT_TRUE(std::ranges::equal(image.rgba, back.rgba, [](int a, int b) { return std::abs(a - b) <= 5; }));
}

TEST(BmpAndTga, HoldThePixelsOrAreRefusedByName) {
    const test::ScratchFolder folder;
    if (!writes_bmp_and_tga()) {
        EXPECT_THAT([&] { check_image_path(folder / "a.bmp"); }, fails_with("built without stb_image_write"));
        GTEST_SKIP() << "built without stb_image_write";
    }
    const Image image{1, 2, {'a', 'b', 'c', 255, 200, 250, 255, 51}};
    write_image(folder / "a.bmp", image);
    write_image(folder / "a.tga", image);
    // Both formats store blue first, and the bottom row first.
    EXPECT_EQ(contents(folder / "a.bmp").substr(54), std::string("32(\0cba\0", 8));
    EXPECT_EQ(contents(folder / "a.tga").substr(18), "\xFF\xFA\xC8"
                                                     "3cba\xFF");
    EXPECT_THAT([&] { check_format(ImageFormat::tga, 30000, 30000); }, fails_with("limit of 500 million"));
}

TEST(ImagePath, IsCheckedWithoutLeavingFiles) {
    const test::ScratchFolder folder;
    check_image_path(folder / "a.png");
    check_format(ImageFormat::png, 32768, 18432);
    EXPECT_THAT([&] { check_image_path(folder / "a.gif"); }, fails_with("must end in .png, .jpg, .jpeg, .ppm, .exr"));
    EXPECT_THAT([&] { check_image_path(folder / "none/a.png"); }, fails_with("a.png: no such folder"));
    EXPECT_THAT([&] { check_format(ImageFormat::jpeg, 65536, 1); }, fails_with("JPEG's limit"));
    EXPECT_THAT([&] { check_writable(folder.path()); }, fails_with("directory"));
    EXPECT_THAT([&] { write_image(folder / "a.png", {2, 2, {}}); }, fails_with("not a picture of 2x2"));
    EXPECT_EQ(count_files(folder.path()), 0);
}

TEST(WriteFile, FollowsLinksAndKeepsPermissions) {
    const test::ScratchFolder folder;
    fs::create_symlink("target", folder / "link");
    write_file(folder / "link", "first");
    fs::permissions(folder / "target", fs::perms(0640));
    write_file(folder / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(contents(folder / "target"), "new");
    EXPECT_EQ(fs::status(folder / "target").permissions(), fs::perms(0640));
    EXPECT_EQ(count_files(folder.path()), 2);

    fs::create_symlink("loop", folder / "loop");
    EXPECT_THAT([&] { write_file(folder / "loop", ""); }, fails_with("symbolic links"));
}

TEST(WriteFile, KeepsTheOldFileWhenSpaceRunsOut) {
    const test::ScratchFolder folder;
    const fs::path path = folder.write("a", "old");
    {
        const FullDisk full(100);
        EXPECT_THROW(write_file(path, std::string(1000, 'x')), Error);
    }
    EXPECT_EQ(contents(path), "old");
    EXPECT_EQ(count_files(folder.path()), 1);
}

TEST(WriteFile, WritesIntoPipesAndOpenDescriptors) {
    const test::ScratchFolder folder;
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    const int pipe = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
    write_file(folder / "pipe", "abc");
    std::string received(3, ' ');
    EXPECT_EQ(read(pipe, received.data(), 3), 3);
    EXPECT_EQ(received, "abc");
    close(pipe);

    // As /dev/stdout is after ">> log".
    const int log = open(folder.write("log", "one ").c_str(), O_WRONLY | O_APPEND);
    write_file(fmt::format("/dev/fd/{}", log), "two");
    close(log);
    EXPECT_EQ(contents(folder / "log"), "one two");
}

TEST(SafeFileName, IsOnePlainName) {
    EXPECT_EQ(safe_file_name("electricsheep.242.00012"), "electricsheep.242.00012");
    EXPECT_EQ(safe_file_name("../../Café: a/b\\c\n"), "Café_a_b_c");
    EXPECT_EQ(safe_file_name("-rf $(x)"), "rf_x");
    EXPECT_EQ(safe_file_name(".."), "unnamed");
    EXPECT_EQ(safe_file_name("NUL.x"), "_NUL.x");
    EXPECT_EQ(safe_file_name(std::string(119, 'a') + "éé"), std::string(119, 'a'));
}

} // namespace
} // namespace kiln
