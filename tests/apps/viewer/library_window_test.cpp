#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "flame/io/read.hpp"
#include "util/platform/files.hpp"

namespace kiln::test {
namespace {

using LibraryWindow = WindowTest;

TEST_F(LibraryWindow, CuratesAPackOutOfTwoOthers) {
    const std::string rose = Gasket{.name = "rose", .colour = "FF4080", .more_variations = R"(note="kept")"}.xml();
    const std::string warm = Gasket{.name = "amber"}.xml() + rose + Gasket{.name = "rust", .colour = "B04010"}.xml();
    const std::string cool =
        Gasket{.name = "sea green", .colour = "20FF80"}.xml() + Gasket{.name = "sky blue", .colour = "40A0FF"}.xml();
    home.write("cool.flame", cool);
    Viewer viewer(home, {home.write("warm.flame", warm), "--size", "1280x720", "--quality", "1"});
    const auto name_file = [&](const std::string& keys, const std::string& name) {
        viewer.press(keys);
        viewer.type(name);
        viewer.press("Return");
        viewer.await({{"typing", "false"}});
    };
    const auto drag_above = [&](const std::string& flame, const std::string& target) {
        const auto [x, y] = viewer.find(target);
        viewer.drag(viewer.find(flame), {x, y - 25});
    };
    const auto click_with = [&](const std::string& held, const std::string& item) {
        viewer.drag(viewer.find(item), viewer.find(item), held);
    };

    viewer.press("ctrl+n");
    viewer.await({{"title", "New"}});
    name_file("ctrl+shift+o", (home / "warm.flame").string());
    viewer.click("second flame 0");
    click_with("shift", "second flame 1");
    drag_above("second flame 1", "flame 0");
    viewer.await({{"flames", "3"}, {"flame", "amber"}, {"marked", "2"}});
    viewer.click("flame 2");
    viewer.press("shift+Delete");
    viewer.await({{"names", "amber,rose"}});

    name_file("ctrl+shift+o", "cool.flame");
    viewer.await({{"second", "cool.flame"}});
    viewer.click("second search");
    viewer.type("BLUE");
    viewer.press("Return");
    eventually("the search hides a flame", [&] { return !viewer.report().contains("@second flame 0"); });
    drag_above("second flame 1", "flame 1");
    viewer.await({{"names", "amber,sky blue,rose"}});
    drag_above("flame 2", "flame 0");
    viewer.await({{"names", "rose,amber,sky blue"}});
    viewer.press("ctrl+shift+d");
    viewer.await({{"flame", "rose (2)"}});
    name_file("F2", "pink");
    viewer.await({{"names", "rose,pink,amber,sky blue"}, {"thumbnails", "false"}});
    viewer.save_screenshot("two-packs");

    for (int step = 0; step < 3; ++step) viewer.press("ctrl+z");
    viewer.await({{"names", "amber,sky blue,rose"}});
    for (int step = 0; step < 3; ++step) viewer.press("ctrl+y");
    viewer.await({{"names", "rose,pink,amber,sky blue"}});
    name_file("ctrl+shift+s", "best");
    viewer.await({{"title", "best.flame"}, {"modified", "false"}});
    EXPECT_EQ(Flame::names_in(home / "best.flame"), (std::vector<std::string>{"rose", "pink", "amber", "sky blue"}));
    EXPECT_NE(read_file(home / "best.flame", 1 << 20).find(rose), std::string::npos);
    EXPECT_EQ(read_file(home / "warm.flame", 1 << 20), warm);
    EXPECT_EQ(read_file(home / "cool.flame", 1 << 20), cool);

    viewer.click("flame 0");
    click_with("ctrl", "flame 2");
    viewer.click("Pack");
    viewer.click("Export the selected flames");
    viewer.type(home.path().string() + "\t40\t30\t1");
    viewer.click("Export");
    viewer.await({{"notice", "Saved 2 files"}});
    EXPECT_EQ(Flame::names_in(home / "amber.png"), std::vector<std::string>{"amber"});

    drag_above("flame 1", "second flame 1");
    viewer.await({{"second.flames", "3"}});
    viewer.click("File");
    viewer.click("Recent files");
    viewer.find("recent warm.flame");
    viewer.save_screenshot("recent");
    viewer.click("recent warm.flame");
    viewer.await({{"title", "warm.flame"}});
    viewer.ask_to_close();
    viewer.click("Save");
    EXPECT_EQ(viewer.await_exit(), 0);
    EXPECT_EQ(Flame::names_in(home / "cool.flame"), (std::vector<std::string>{"sea green", "pink", "sky blue"}));
}

} // namespace
} // namespace kiln::test
