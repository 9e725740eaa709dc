// An artist's job, in the real window: make a loop of three keys, and export it as a GIF.

#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace kiln::test {
namespace {

using LoopWindow = WindowTest;

TEST_F(LoopWindow, MakesALoopOfThreeKeysAndExportsItAsAGif) {
    if (!is_installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    const std::string file = home.write("loop.flame", Gasket{}.xml());
    Viewer viewer(home, {file, "--size", "1000x640", "--quality", "1", "--threads", "2"});
    const auto type_into = [&](const std::string& field, const std::string& text) {
        viewer.click(field);
        viewer.type(text);
        viewer.press("Return");
        viewer.await({{"typing", "false"}});
    };
    const auto zoom_key_out = [&](int notches) {
        viewer.scroll({std::stoi(viewer["viewport.x"]), 250}, -notches);
        viewer.click("Set the frame here");
        viewer.await({{"undo", "Set the frame"}});
    };
    viewer.press("a");
    viewer.click("Timing");
    type_into("Length", "12");
    viewer.await({{"frames", "12"}});
    viewer.click("turn 2");
    viewer.await({{"undo", "Turn xform"}});
    viewer.press("Escape");

    viewer.click("Add key");
    viewer.await({{"keys", "0 6"}, {"time", "6"}});
    zoom_key_out(2);
    viewer.click("Add key");
    viewer.await({{"keys", "0 6 9"}, {"time", "9"}});
    zoom_key_out(2);
    const Pixel first = viewer.find("key 1"), second = viewer.find("key 2");
    viewer.drag(second, {first[0] + (second[0] - first[0]) * 2 / 3, second[1]});
    viewer.await({{"keys", "0 4 9"}, {"time", "4"}, {"undo", "Move key"}});
    viewer.click("This key");
    viewer.click("Easing");
    viewer.click("Slow start and end");
    viewer.await({{"undo", "Easing"}});
    viewer.click("Duplicate key");
    viewer.await({{"keys", "0 4 6 9"}, {"time", "6"}});
    viewer.click("This key");
    viewer.click("Delete key");
    viewer.await({{"keys", "0 4 9"}, {"time", "9"}});
    viewer.click("This key");
    type_into("At frame", "2*4");
    viewer.await({{"keys", "0 4 8"}, {"frames", "12"}});
    viewer.press("Escape");
    viewer.press("ctrl+s");
    viewer.await({{"modified", "false"}});

    viewer.click("Export video");
    viewer.type("loop\t80\t60\t5");
    viewer.click("Format");
    viewer.click("Looping GIF");
    viewer.click("Motion blur");
    viewer.click("Export");
    viewer.await({{"notice", "Saved " + (home / "loop.gif").string()}});

    const auto run = [&](const std::string& command) {
        return std::system(fmt::format("cd '{}' && {}", home.path().string(), command).c_str());
    };
    ASSERT_EQ(run("ffmpeg -v error -i loop.gif -vsync 0 -start_number 0 %d.png"), 0);
    EXPECT_FALSE(std::filesystem::exists(home / "12.png"));
    const auto lit_pixels = [&](int frame) {
        const Image image = read_png(home / fmt::format("{}.png", frame));
        int lit = 0;
        for (std::size_t red = 0; red < image.rgba.size(); red += 4) lit += image.rgba[red] > 20;
        return lit;
    };
    EXPECT_GT(lit_pixels(0), lit_pixels(4));
    EXPECT_GT(lit_pixels(4), lit_pixels(8));
    EXPECT_GT(lit_pixels(11), lit_pixels(4)) << "the last frames lead back into the first key";

    const FlameFile saved = FlameFile::open(file);
    EXPECT_EQ(saved.flame(0).loop.frames, 12);
    EXPECT_EQ(saved.flame(0).first_layer().xforms.at(1).animate, 0);
    EXPECT_EQ(saved.flame(1).loop.easing, Easing::in_out);
    if (!is_installed("flam3-animate")) return;
    EXPECT_EQ(run("ss=0.1 qs=1 nthreads=1 verbose=0 prefix=flam3- flam3-animate <loop.flame 2>flam3.log"), 0);
    EXPECT_TRUE(std::filesystem::exists(home / "flam3-00007.png")) << read_file(home / "flam3.log", 1 << 20);
}

} // namespace
} // namespace kiln::test
