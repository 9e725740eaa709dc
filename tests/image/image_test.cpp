#include "base/error.hpp"
#include "base/files.hpp"
#include "image/decode.hpp"
#include "image/encode.hpp"
#include "support/folders.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <stb/stb_image.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <random>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

auto fails_with(const char* text) { return testing::ThrowsMessage<Error>(HasSubstr(text)); }
std::string contents(const fs::path& path) { return read_file(path, 1 << 24); }
long count_files(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

Image noise(int width, int height, unsigned levels) {
    std::mt19937 random(1);
    Image image{width, height, std::vector<u8>(std::size_t(4) * width * height)};
    for (u8& byte : image.rgba) byte = random() % levels;
    return image;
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
    EXPECT_EQ(embedded_genome(carrying), genome);
    EXPECT_EQ(embedded_genome(plain), std::nullopt);

    std::string rearranged = plain;
    rearranged.insert(plain.size() - 12, carrying.substr(33, carrying.size() - plain.size()));
    EXPECT_EQ(embedded_genome(rearranged), genome);
}

TEST(Png, DamageIsNamed) {
    const std::string cut = encode_png(noise(9, 9, 256)).substr(0, 100);
    EXPECT_THAT([&] { embedded_genome(cut, "a.png"); }, fails_with("a.png: the PNG is damaged"));
    EXPECT_THAT([&] { decode_png(cut, "a.png"); }, fails_with("a.png: the PNG is damaged"));
}

TEST(Png, AFalseChunkLengthTakesNoMemory) {
    const auto peak_kilobytes = [] {
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        return usage.ru_maxrss;
    };
    std::string png = encode_png(noise(9, 9, 256), "<flame/>");
    png[33] = 0x20; // The genome now claims 512 MiB.
    const long before = peak_kilobytes();
    EXPECT_THAT([&] { embedded_genome(png); }, fails_with("ends too early"));
    EXPECT_THAT([&] { decode_png(png); }, fails_with("damaged"));
    EXPECT_LT(peak_kilobytes() - before, 100'000);
}

TEST(Jpeg, LaysThePictureOverBlack) {
    Image image{16, 8, {}};
    for (int i = 0; i < 16 * 8; ++i) image.rgba.insert(image.rgba.end(), {200, 100, 50, u8(i % 16 < 8 ? 255 : 51)});
    const test::ScratchFolder folder;
    write_image(folder / "a.JPG", image);
    ASSERT_TRUE(contents(folder / "a.JPG").starts_with("\xFF\xD8"));
    int width = 0, height = 0;
    const std::unique_ptr<u8, void (*)(void*)> rgb(stbi_load((folder / "a.JPG").c_str(), &width, &height, nullptr, 3),
                                                   stbi_image_free);
    ASSERT_EQ(width, 16);
    for (int channel = 0; channel < 3; ++channel) {
        EXPECT_NEAR(rgb.get()[channel], 200 >> channel, 2);
        EXPECT_NEAR(rgb.get()[3 * 15 + channel], 40 >> channel, 2);
    }
}

TEST(ImagePath, IsCheckedWithoutLeavingFiles) {
    const test::ScratchFolder folder;
    check_image_path(folder / "a.png", 7680, 4320);
    EXPECT_THAT([&] { check_image_path(folder / "a.gif"); }, fails_with("must end in .png, .jpg or .jpeg"));
    EXPECT_THAT([&] { check_image_path(folder / "none/a.png"); }, fails_with("a.png: no such folder"));
    EXPECT_THAT([&] { check_image_path(folder / "a.png", 30000, 30000); }, fails_with("limit of 500 million"));
    EXPECT_THAT([&] { check_image_path(folder / "a.jpg", 65536, 1); }, fails_with("JPEG's limit"));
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
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THROW(write_file(path, std::string(1000, 'x')), Error);
    setrlimit(RLIMIT_FSIZE, &usual);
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
