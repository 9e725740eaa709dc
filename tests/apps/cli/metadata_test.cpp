// What a picture carries beside its pixels.

#include "apps/cli/program.hpp"
#include "image/decode.hpp"

namespace kiln::test {
namespace {

using Metadata = KilnProgram;

TEST_F(Metadata, APictureRendersAgainAsItself) {
    folder.write("odd.flame", gasket_xml("", R"(no_such_thing="1")"));
    for (const auto& [ending, options] : std::initializer_list<std::pair<const char*, const char*>>{
             {"png", "gasket.flame --look fractorium --seed 18446744073709551615 --jitter 0.3"},
             {"png", "gasket.flame --transparent --depth 16 --precision double"},
             {"png", "odd.flame --ignore-unknown"},
             {"exr", "gasket.flame --look apophysis --seed 4 --transparent"}}) {
        succeed(fmt::format("render {} -o a.{}", options, ending));
        succeed(fmt::format("render a.{0} -o b.{0}", ending));
        EXPECT_TRUE(text(fmt::format("a.{}", ending)) == text(fmt::format("b.{}", ending))) << options;
    }
    succeed("animate gasket.flame --length 4 --time-samples 1 --frames 3:3 -o frame.png");
    ASSERT_EQ(shell(fmt::format("cat frame.png | ({})", command("render /dev/stdin -o piped.png 2>/dev/null"))), 0);
    EXPECT_TRUE(read_png(folder / "piped.png").rgba == read_png(folder / "frame.png").rgba);
}

TEST_F(Metadata, OptionsWinOverWhatAPictureRemembers) {
    succeed("render gasket.flame -o plain.png");
    succeed("render gasket.flame -o a.png --seed 3 --jitter 1 --transparent --depth 16");
    succeed("render a.png -o b.png --seed 0 --jitter 0 --opaque --depth 8");
    EXPECT_TRUE(text("b.png") == text("plain.png"));
    succeed("render a.png -o b.jpg");
}

TEST_F(Metadata, HasTheCreditButNoPrivateTextOrIsLeftOut) {
    std::string xml = gasket_xml(R"(name="Leaf" nick="Ada" notes="secret price")");
    xml.insert(xml.rfind("</flame>"), R"(<edit><edit filename="/home/ada/secret.flame"/></edit>)");
    folder.write("a.flame", xml);
    for (const auto& [arguments, name] : std::initializer_list<std::pair<std::string, std::string>>{
             {"render a.flame -o a.png", "a.png"},
             {"render a.flame -o a.exr", "a.exr"},
             {"compare a.flame --runs 1 -o modes", "modes/auto.png"},
             {"animate a.flame --length 1 --time-samples 1 -o frame.png", "frame.png"}}) {
        succeed(arguments + " --quality 1");
        const std::string genome = picture_comment(text(name), genome_keyword).value_or("");
        EXPECT_TRUE(has(genome, "Leaf")) << name;
        EXPECT_TRUE(has(genome, "Ada")) << name;
        EXPECT_FALSE(has(genome, "secret")) << name;

        succeed(arguments + " --quality 1 --no-metadata");
        for (const char* key : {"flam3_genome", "kiln_recipe"}) EXPECT_FALSE(has(text(name), key)) << name;
    }
}

TEST_F(Metadata, AFormatWithoutAlphaGetsTheFlamesBackground) {
    folder.write("white.flame", gasket_xml(R"(background="1 1 1")"));
    succeed("render white.flame -o opaque.jpg");
    EXPECT_TRUE(has(succeed("render white.flame -o a.jpg --transparent").err, "cannot be transparent"));
    EXPECT_TRUE(text("a.jpg") == text("opaque.jpg"));
    EXPECT_GE(decode_jpeg(text("a.jpg")).rgba.at(4 * (48 * 32 - 1)), 253);
}

} // namespace
} // namespace kiln::test
