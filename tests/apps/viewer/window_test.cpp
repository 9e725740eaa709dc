#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/state/settings.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "postprocess/loss_map.hpp"
#include "render/examples.hpp"
#include "util/error.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace kiln::test {
namespace {

using Rgb = std::array<int, 3>;
/// Left, top, right and bottom.
using Box = std::array<int, 4>;

/// With the panels hidden, the gasket's frame is doubled to fill the window.
constexpr Box whole_window{0, 0, 800, 600}, gasket_box{280, 180, 520, 420};

Rgb pixel_at(const Image& image, Pixel at) {
    const u8* pixel = &image.rgba.at(4 * (std::size_t(at[1]) * image.width + at[0]));
    return {pixel[0], pixel[1], pixel[2]};
}

template <class Values> bool near(const Values& a, const Values& b, int tolerance) {
    return std::ranges::equal(a, b, [=](int x, int y) { return std::abs(x - y) <= tolerance; });
}

int count_in(const Box& box, const std::function<bool(Pixel)>& counts) {
    int count = 0;
    for (int y = box[1]; y < box[3]; ++y)
        for (int x = box[0]; x < box[2]; ++x) count += counts({x, y});
    return count;
}

Box lit_box(const Image& image) {
    Box box{image.width, image.height, 0, 0};
    count_in({0, 0, image.width, image.height}, [&](Pixel at) {
        if (pixel_at(image, at) == Rgb{}) return false;
        box = {std::min(box[0], at[0]), std::min(box[1], at[1]), std::max(box[2], at[0] + 1),
               std::max(box[3], at[1] + 1)};
        return true;
    });
    return box;
}

bool same_in(const Box& box, const Image& a, const Image& b) {
    return count_in(box, [&](Pixel at) { return pixel_at(a, at) != pixel_at(b, at); }) == 0;
}

/// Waits for a picture that passes the check to be finished and to stand still.
Image await_picture(Viewer& viewer, const std::string& what, const std::function<bool(const Image&)>& check) {
    viewer.await_pixels(what, check);
    viewer.await_finished();
    Image last;
    return viewer.await_pixels(
        what, [&](const Image& image) { return std::exchange(last, image).rgba == image.rgba && check(image); });
}

Image await_box(Viewer& viewer, const Box& box) {
    return await_picture(viewer, "the picture covers just " + testing::PrintToString(box),
                         [&](const Image& image) { return near(lit_box(image), box, 3); });
}

/// Waits for the picture to be mostly of this channel.
void await_colour(Viewer& viewer, int channel, const Box& box = gasket_box) {
    viewer.await_pixels(fmt::format("channel {} is the brightest", channel), [&](const Image& image) {
        return count_in(box, [&](Pixel at) {
                   const Rgb rgb = pixel_at(image, at);
                   return rgb[channel] > 40 + std::max(rgb[(channel + 1) % 3], rgb[(channel + 2) % 3]);
               }) > 500;
    });
}

class Window : public WindowTest {
protected:
    std::vector<std::string> open(const std::string& xml, const std::string& quality = "4") const {
        return {home.write("test.flame", xml), "--size", "800x600", "--quality", quality, "--threads", "2"};
    }
};

TEST_F(Window, PansZoomsRotatesFitsAndResizes) {
    Viewer viewer(home, open(Gasket{}.xml()));
    Report opened = viewer.await_finished({{"flame", "gasket"}, {"error", ""}});
    EXPECT_EQ(opened["iterations"], std::to_string(4 * 800 * 600));
    viewer.save_screenshot("open");
    const char* gl_vendor = std::getenv("__GLX_VENDOR_LIBRARY_NAME");
    const bool one_gpu = opened["backend"] == "cuda" && gl_vendor && gl_vendor == std::string("nvidia");
    EXPECT_EQ(opened["through_host"].empty(), one_gpu) << opened["through_host"];

    viewer.press("Tab");
    const Image upright = await_box(viewer, gasket_box);
    EXPECT_EQ(count_in({280, 180, 330, 230}, [&](Pixel at) { return pixel_at(upright, at) != Rgb{}; }), 0);

    viewer.drag({400, 300}, {300, 350});
    await_box(viewer, {180, 230, 420, 470});
    // Two notches enlarge by 1.44 about the gasket's bottom left corner.
    viewer.scroll({180, 470}, 2);
    await_box(viewer, {180, 124, 526, 470});

    viewer.press("r");
    EXPECT_TRUE(same_in(whole_window, await_box(viewer, gasket_box), upright));
    viewer.drag({600, 300}, {400, 500}, "shift");
    viewer.await_finished({{"view.degrees", "90"}});
    viewer.await_pixels("the gasket points right", [](const Image& image) {
        const auto lit = [&](Pixel at) { return pixel_at(image, at) != Rgb{}; };
        return count_in({470, 180, 520, 230}, lit) + count_in({470, 370, 520, 420}, lit) == 0 &&
               count_in({500, 290, 520, 310}, lit) > 0;
    });

    viewer.press("r");
    viewer.drag({400, 300}, {790, 590});
    viewer.press("f");
    viewer.await_pixels("the gasket fills the window", [](const Image& image) {
        const Box box = lit_box(image);
        return box[1] > 0 && box[3] < 600 && box[3] - box[1] > 500 && std::abs(box[0] + box[2] - 800) < 30;
    });

    viewer.press("r");
    viewer.command("windowsize", {"1000", "450"});
    await_box(viewer, {410, 135, 590, 315});
    viewer.await_finished({{"width", "1000"}, {"iterations", std::to_string(4 * 1000 * 450)}});
    EXPECT_EQ(viewer.quit(), 0);
}

TEST_F(Window, EveryModeGetsTheSameSamples) {
    Viewer viewer(home, open(Gasket{}.xml()));
    viewer.click("Accumulation");
    viewer.click("atomic");
    viewer.await_finished({{"mode", "atomic"}});
    viewer.press("Tab");

    std::map<std::string, Image> pictures;
    const std::array modes{"atomic", "racy", "packed", "tiled", "auto"};
    for (std::size_t index = 0; index < modes.size(); ++index) {
        const std::string mode = modes.at(index);
        viewer.press(std::to_string(index + 1));
        Report report = viewer.await_finished({{"mode", mode}, {"viewport.x", "400"}});
        EXPECT_EQ(report.contains("@lossy mode"), mode == "racy") << "a lossy mode shows even without the panels";
        if (mode != "racy") pictures[mode] = await_box(viewer, gasket_box);
        EXPECT_EQ(report[mode + ".deposits"], std::to_string(4 * 800 * 600));
        EXPECT_TRUE(mode == "racy" || report[mode + ".lost"] == "0") << mode;
    }
    EXPECT_TRUE(same_in(whole_window, pictures["packed"], pictures["tiled"]));
    EXPECT_TRUE(same_in(whole_window, pictures["packed"], pictures["auto"]));

    // With the panels back the camera differs, so every figure has to be measured again.
    viewer.press("Tab");
    EXPECT_FALSE(viewer.await_finished({{"viewport.x", "221"}}).contains("atomic.lost"));
    viewer.press("m");
    viewer.await_finished({{"measuring", "false"}, {"atomic.lost", "0"}, {"tiled.lost", "0"}, {"mode", "auto"}});
    viewer.save_screenshot("modes");
}

TEST_F(Window, ToneChangesWithoutRestarting) {
    Viewer viewer(home, open(Gasket{}.xml()));
    viewer.click("Picture");
    const Pixel brightness = viewer.find("Brightness");
    const std::string restarts = viewer.await_finished()["restarts"];
    const auto light = [](const Image& image) {
        return count_in({10, 70, 430, 590}, [&](Pixel at) { return pixel_at(image, at)[0] > 200; });
    };
    const int before =
        light(viewer.await_pixels("the gasket is bright", [&](const Image& i) { return light(i) > 500; }));

    viewer.drag(brightness, {brightness[0] - 200, brightness[1]});
    viewer.await_pixels("the gasket dims", [&](const Image& image) { return light(image) < before / 10; });
    viewer.click("Background");
    viewer.type("102040");
    viewer.await_pixels("the background is blue", [](const Image& image) {
        return near(pixel_at(image, {30, 100}), Rgb{16, 32, 64}, 1);
    });
    EXPECT_EQ(viewer.await_finished()["restarts"], restarts);
    viewer.save_screenshot("tone");
}

TEST_F(Window, ComparesRacyWithAnExactMode) {
    constexpr Pixel hot{519, 419};
    Viewer viewer(home, open(Gasket{.corner_weight = 20, .brightness = 0.1}.xml(), "20"));
    viewer.press("Tab");
    viewer.press("4");
    viewer.await_finished({{"mode", "tiled"}, {"viewport.x", "400"}});
    const Image exact =
        await_picture(viewer, "the corner is lit", [&](const Image& image) { return pixel_at(image, hot)[0] > 200; });

    // On a busy machine two threads may not happen to run at once, so this runs until they have.
    viewer.press("shift+4");
    viewer.move(hot);
    Report counts;
    eventually("the hot pixel loses an update", [&] {
        viewer.press("3");
        viewer.await({{"mode", "packed"}});
        viewer.press("2");
        counts = viewer.await_finished({{"mode", "racy"}, {"comparison", "split"}});
        return counts["probe.chosen"] != counts["probe.made"];
    });
    const double made = std::stod(counts["probe.made"]), lost = made - std::stod(counts["probe.chosen"]);
    EXPECT_GT(made, 0.3 * 20 * 800 * 600);
    EXPECT_GT(lost, 0);
    EXPECT_LE(lost, std::stod(counts["racy.lost"]));
    EXPECT_EQ(counts["probe.rival"], counts["probe.made"]);
    EXPECT_EQ(counts["racy.deposits"], counts["tiled.deposits"]);
    EXPECT_EQ(counts["tiled.lost"], "0");
    viewer.save_screenshot("split");

    const auto with_divider_at = [&](int x) {
        viewer.drag(viewer.find("divider"), {x, 300});
        viewer.await_finished({{"@divider", fmt::format("{} 300", x)}});
        return viewer.await_pixels("the divider has moved", [&](const Image& image) {
            return pixel_at(image, {x, 200})[2] > 150 && pixel_at(image, {400, 200})[2] < 150;
        });
    };
    EXPECT_TRUE(same_in(gasket_box, with_divider_at(100), exact));
    const Image racy = with_divider_at(700);

    viewer.press("d");
    viewer.await_pixels("the difference is shown eightfold", [&](const Image& image) {
        return count_in(gasket_box, [&](Pixel at) {
                   const int difference = std::abs(pixel_at(racy, at)[0] - pixel_at(exact, at)[0]);
                   return std::abs(pixel_at(image, at)[0] - std::min(8 * difference, 255)) > 8;
               }) == 0;
    });
    viewer.save_screenshot("difference");

    viewer.press("l");
    const u32 heat = heat_colour(float(1 + std::log10(lost / made) / loss_decades));
    viewer.await_pixels("the hot pixel has its share's colour", [&](const Image& image) {
        return near(pixel_at(image, hot), Rgb{int(heat & 255), int(heat >> 8 & 255), int(heat >> 16 & 255)}, 2);
    });
    EXPECT_EQ(viewer.await_finished({{"comparison", "loss"}})["restarts"], counts["restarts"]);
    viewer.save_screenshot("loss");
}

TEST_F(Window, OneClickShowsTheRaceAndCreateIsLosslessAgain) {
    Viewer viewer(home, {home.write("test.flame", Gasket{}.xml()), "--size", "1280x720", "--quality", "30"});
    viewer.click("Accumulation");
    viewer.click("See what += does");
    viewer.await_finished({{"mode", "racy"}, {"comparison", "split"}, {"modified", "false"}, {"error", ""}});
    viewer.find("loss inset");
    viewer.save_screenshot("race");
    viewer.move({std::stoi(viewer["viewport.x"]) + 20, 330});
    eventually("the magnifier has counts", [&] { return std::atof(viewer["probe.made"].c_str()) > 0; });
    Report race = viewer.await_finished();
    viewer.save_screenshot("magnifier");
    EXPECT_EQ(race["probe.rival"], race["probe.made"]);
    // The CPU's few threads may lose nothing at all.
    if (race["backend"] == "cuda") {
        EXPECT_GT(std::stod(race["racy.lost"]), 0.3 * std::stod(race["racy.deposits"]));
    }

    viewer.click("Create");
    viewer.await({{"mode", "auto"}, {"comparison", "none"}, {"scale", "60"}, {"workspace", "create"}});
    viewer.press("3");
    viewer.await({{"mode", "packed"}, {"workspace", "create"}});
    viewer.press("2");
    viewer.await({{"mode", "racy"}, {"workspace", "accumulation"}});
    viewer.find("Turn it off");
    viewer.press("x");
    viewer.await({{"mode", "packed"}, {"workspace", "create"}});
}

TEST_F(Window, ExportsInTheBackgroundAndCancels) {
    Viewer viewer(home, open(Gasket{}.xml()));
    const auto start_export = [&](const std::string& name, const std::string& quality) {
        viewer.click("Export…");
        viewer.type(name + "\t640\t240\t" + quality);
        viewer.press("Return");
        viewer.await({{"typing", "false"}});
        viewer.save_screenshot("export");
        viewer.click("Export");
    };
    start_export("wide", "30");
    viewer.await({{"notice", "Saved " + (home / "wide.png").string()}});
    const Image exported = read_png(home / "wide.png");
    EXPECT_EQ(Pixel({exported.width, exported.height}), Pixel({640, 240}));
    EXPECT_TRUE(near(lit_box(exported), Box{224, 24, 416, 216}, 2)) << testing::PrintToString(lit_box(exported));
    EXPECT_EQ(FlameFile::open(home / "wide.png").flame(0).sampling.quality, 30);

    start_export("long", "1e8");
    viewer.await({{"exporting", "true"}});
    viewer.press("ctrl+q");
    viewer.find("Quit");
    viewer.save_screenshot("quit-while-exporting");
    viewer.click("Cancel");
    viewer.click("Cancel export");
    viewer.await({{"notice", "Export cancelled"}, {"exporting", "false"}});
    start_export("long", "1e8");
    viewer.await({{"exporting", "true"}});
    viewer.ask_to_close();
    viewer.click("Quit");
    EXPECT_EQ(viewer.await_exit(), 0);
    EXPECT_FALSE(std::filesystem::exists(home / "long.png"));
}

TEST_F(Window, LookingAroundIsNoEditUntilTheFrameIsSet) {
    Viewer viewer(home, open(Gasket{}.xml()));
    viewer.scroll({220, 330}, -2);
    viewer.drag({220, 330}, {240, 360});
    viewer.find("Back to the frame");
    viewer.await_finished({{"modified", "false"}, {"undo", ""}, {"scale", "60"}});
    viewer.save_screenshot("looking");

    const auto exported_scale = [&](const std::string& name, const std::string& choice) {
        viewer.press("ctrl+e");
        viewer.type(name + "\t400\t300\t1");
        if (!choice.empty()) viewer.click(choice);
        viewer.save_screenshot("export-view");
        viewer.click("Export");
        viewer.await({{"notice", "Saved " + (home / name).string()}});
        return FlameFile::open(home / name).flame(0).camera.scale;
    };
    EXPECT_EQ(exported_scale("frame.png", ""), 60);
    EXPECT_NEAR(exported_scale("view.png", "The present view"), 60 / 1.44, 1e-4);

    viewer.click("Set the frame here");
    Report set = viewer.await({{"undo", "Set the frame"}, {"view.magnification", "1"}, {"modified", "true"}});
    EXPECT_NEAR(std::stod(set["scale"]), 60 / 1.44, 1e-9);
    viewer.press("ctrl+z");
    EXPECT_FALSE(viewer.await_finished({{"scale", "60"}, {"modified", "false"}}).contains("@Back to the frame"));
}

TEST_F(Window, ABadFileLeavesTheLastGoodFlame) {
    Viewer viewer(home, open(Gasket{}.xml()));
    viewer.press("Tab");
    const Image good = await_box(viewer, gasket_box);

    home.write("bad.flame", Gasket{.more_variations = R"(julia="3,5")"}.xml());
    viewer.press("ctrl+o");
    viewer.click("bad.flame");
    viewer.save_screenshot("open-dialog");
    viewer.click("Open");
    viewer.find("error");
    EXPECT_NE(viewer["error"].find("bad.flame:3: "), std::string::npos) << viewer["error"];
    await_colour(viewer, 0, {0, 0, 800, 100});
    viewer.await_pixels("the last flame stays", [&](const Image& image) { return same_in(gasket_box, image, good); });
    viewer.save_screenshot("bad-file");

    home.write("bad.flame", Gasket{.name = "mended", .colour = "20FF20"}.xml());
    viewer.await({{"flame", "mended"}, {"error", ""}});
    await_colour(viewer, 1);
    home.write("bad.flame", Gasket{.name = "odd", .colour = "2020FF", .more_variations = R"(unheard_of="1")"}.xml());
    viewer.find("warning");
    await_colour(viewer, 2);
    viewer.save_screenshot("unsupported");
}

TEST_F(Window, OpensExamplesPastedTextAndDroppedPacks) {
    Viewer viewer(home, {"--size", "800x600", "--quality", "1"});
    viewer.await({{"error", ""}, {"flames", std::to_string(example_flames().size())}});

    viewer.paste(Gasket{.name = "pasted"}.xml());
    viewer.await({{"flame", "pasted"}, {"flames", std::to_string(example_flames().size() + 1)}});
    viewer.press("ctrl+z");
    viewer.await({{"modified", "false"}});

    viewer.drop(home.write("pack.flame", Gasket{.name = "green", .colour = "20FF20"}.xml() +
                                             Gasket{.name = "blue", .colour = "2020FF"}.xml()));
    viewer.await({{"flame", "green"}, {"flames", "2"}});
    const auto [x, y] = viewer.find("flame 1");
    await_colour(viewer, 2, {x - 70, y - 60, x + 70, y + 30});
    viewer.click("flame 1");
    viewer.await_finished({{"flame", "blue"}});
    await_colour(viewer, 2, {200, 70, 430, 590});
    viewer.save_screenshot("pack");
    viewer.press("Up");
    viewer.await({{"flame", "green"}});
    viewer.press("F1");
    viewer.find("Close");
    viewer.save_screenshot("keys");
}

TEST_F(Window, KeepsItsPanelsWhenTheTextGrows) {
    Viewer viewer(home, open(Gasket{}.xml()));
    const Pixel small = viewer.find("Export…");
    viewer.press("ctrl+equal");
    eventually("the button moves", [&] { return viewer.find("Export…") != small; });
    viewer.await_finished();
    await_colour(viewer, 0, {600, 10, 800, 70});
}

TEST_F(Window, RunsTheLabWhileThePictureWaits) {
    std::vector<std::string> arguments = open(Gasket{}.xml(), "1000000");
    arguments.insert(arguments.end(), {"--box-muller-rounds", "64"});
    Viewer viewer(home, arguments);
    viewer.await({{"working", "true"}});
    viewer.click("Accumulation");
    viewer.click("Lab");
    viewer.click("races");
    viewer.click("Run");
    viewer.await({{"working", "false"}});
    viewer.find("races done");
    viewer.find("chart walk-threads");
    viewer.await({{"working", "true"}});
    viewer.save_screenshot("lab");
}

TEST_F(Window, RestsWhileHiddenAndRemembersItsState) {
    {
        std::vector<std::string> arguments = open(Gasket{}.xml(), "1000000");
        arguments.insert(arguments.end(), {"--box-muller-rounds", "64"});
        Viewer viewer(home, arguments);
        viewer.press("3");
        viewer.press("p");
        viewer.await({{"working", "true"}, {"caught_up", "true"}, {"mode", "packed"}, {"viewport.x", "400"}});
        viewer.command("windowunmap");
        const std::string restarts = viewer.await({{"visible", "false"}, {"working", "false"}})["restarts"];
        viewer.command("windowmap");
        EXPECT_EQ(viewer.await({{"working", "true"}})["restarts"], restarts);
        viewer.command("windowfocus");
        viewer.command("windowsize", {"700", "500"});
        viewer.await({{"width", "700"}});
        EXPECT_EQ(viewer.quit(), 0);
    }
    EXPECT_EQ(viewer::load_settings(home / "kiln/viewer.json").cpu_quality, viewer::Settings{}.cpu_quality)
        << "an option is for one run";
    Viewer again(home, {home / "test.flame", "--quality", "1"});
    again.await_finished({{"width", "700"}, {"height", "500"}, {"mode", "packed"}, {"viewport.x", "350"}});
}

} // namespace
} // namespace kiln::test
