#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace kiln::test {
namespace {

/// The sum of a channel over the left of the window, above the timeline.
long light_of(const Image& image, int channel) {
    long sum = 0;
    for (int y = 70; y < 440; ++y)
        for (int x = 0; x < 440; ++x) sum += image.rgba.at(4 * (std::size_t(y) * image.width + x) + channel);
    return sum;
}

class TimelineWindow : public WindowTest {
protected:
    std::vector<std::string> open(const std::string& xml) const {
        return {home.write("test.flame", xml), "--size", "800x600", "--quality", "2", "--threads", "2"};
    }
};

TEST_F(TimelineWindow, PlaysAndStepsThroughALoopWithoutEditing) {
    Viewer viewer(home, open(Gasket{}.xml()));
    viewer.await_finished();
    viewer.press("a");
    viewer.find("Play");
    viewer.press("Left");
    viewer.await_finished({{"time", "159"}});
    viewer.press("Right");
    viewer.await_finished({{"time", "0"}});

    viewer.click("Play");
    eventually("the loop plays", [&] { return std::stod(viewer["time"]) > 5; });
    viewer.press("space");
    viewer.find("Play");
    const Pixel middle = viewer.find("Timeline");
    viewer.drag(middle, {799, middle[1]});
    viewer.await_finished({{"time", "159"}, {"modified", "false"}});
    viewer.save_screenshot("timeline");

    viewer.scroll({220, 250}, 1);
    viewer.await_finished({{"view.magnification", "1.2"}, {"time", "159"}, {"modified", "false"}});
    viewer.press("a");
    viewer.await_finished({{"time", "0"}});
}

TEST_F(TimelineWindow, ScrubsKeyframesAndExportsThem) {
    const std::string red = Gasket{.colour = "FF0000"}.xml();
    Viewer viewer(home, open(red + Gasket{.colour = "00FF00"}.xml().insert(6, R"( time="8")")));
    viewer.press("t");
    viewer.press("a");
    viewer.await_finished({{"viewport.x", "221"}, {"error", ""}});
    const Pixel middle = viewer.find("Timeline");
    viewer.drag({middle[0] - 50, middle[1]}, middle);
    viewer.await_finished({{"time", "4"}});
    viewer.await_pixels("red has become yellow", [](const Image& image) {
        return light_of(image, 1) > light_of(image, 0) / 2 && light_of(image, 0) > 100'000 + 2 * light_of(image, 2);
    });
    viewer.press("ctrl+e");
    viewer.type("between\t40\t30\t5");
    viewer.click("Export");
    viewer.await({{"notice", "Saved " + (home / "between.png").string()}});
    const Rgba between = FlameFile::open(home / "between.png").flame(0).first_layer().palette.at(0);
    EXPECT_GT(std::min(between.r, between.g), 0.4) << "the export takes the frame on screen";
    viewer.press("Down");
    viewer.await_finished({{"time", "8"}});

    if (!is_installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    viewer.click("Export video");
    viewer.await({{"typing", "true"}});
    viewer.type(home / "clip");
    viewer.click("Quality");
    viewer.type("1");
    viewer.save_screenshot("export_video");
    viewer.click("Export");
    viewer.await({{"notice", "Saved " + (home / "clip.mp4").string()}});
    ASSERT_EQ(std::system(fmt::format("cd '{}' && ffmpeg -v error -i clip.mp4 %d.png", home.path().string()).c_str()),
              0);
    EXPECT_FALSE(std::filesystem::exists(home / "9.png"));
    const auto has_more_red_than_green = [&](const char* name) {
        const Image frame = read_png(home / name);
        long lead = 0;
        for (std::size_t at = 0; at < frame.rgba.size(); at += 4) lead += frame.rgba[at] - frame.rgba[at + 1];
        return lead > 0;
    };
    EXPECT_TRUE(has_more_red_than_green("1.png"));
    EXPECT_FALSE(has_more_red_than_green("8.png"));
}

TEST_F(TimelineWindow, SaysWhyAPackHasNoKeyframes) {
    Viewer viewer(home, open(Gasket{}.xml() + Gasket{}.xml()));
    viewer.press("t");
    viewer.press("a");
    viewer.click("Keyframes");
    eventually("it explains", [&] { return viewer["error"].find("times must increase") != std::string::npos; });
    viewer.click("Sequence");
    viewer.await_finished({{"error", ""}});
    viewer.press("Left");
    viewer.await_finished({{"time", "479"}});
    viewer.click("Timing");
    viewer.find("Stagger");
    viewer.save_screenshot("timing");
}

} // namespace
} // namespace kiln::test
