#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/state/settings.hpp"
#include "flame/editing/editor.hpp"
#include "flame/io/palette_pack.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "support/layered.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace kiln::test {
namespace {

class EditorWindow : public WindowTest {
protected:
    static std::vector<std::string> showing(const std::string& path) {
        return {path, "--size", "900x860", "--quality", "1"};
    }
    Flame saved(const std::string& name = "test.flame") const { return FlameFile::open(home / name).flame(0); }

    static void enter(Viewer& viewer, const std::string& field, const std::string& text) {
        viewer.click(field);
        viewer.type(text);
        viewer.press("Return");
        viewer.await({{"typing", "false"}});
    }

    std::size_t recovery_files() const {
        std::error_code none_yet;
        return std::ranges::count(std::filesystem::directory_iterator(home / "kiln/recovery", none_yet), ".flame",
                                  [](const auto& entry) { return entry.path().extension(); });
    }

    std::string gasket = home.write("test.flame", Gasket{}.xml());
};

TEST_F(EditorWindow, MakesEditsSavesReopensAndExportsAFlame) {
    save_settings(home / "kiln/viewer.json", viewer::Settings{.show_flames = false, .folder = home.path()});
    Viewer viewer(home, {"--size", "900x860", "--quality", "1", "--seed", "7"});
    viewer.press("n");
    viewer.await({{"undo", "Random flame"}});
    const auto save_as = [&](const std::string& name) {
        viewer.press("ctrl+shift+s");
        viewer.type(name);
        viewer.press("Return");
        viewer.await({{"title", name + ".flame"}, {"modified", "false"}, {"typing", "false"}});
        return saved(name + ".flame");
    };
    const Flame random = save_as("random");

    viewer.click("Xforms");
    viewer.click("Step back");
    const Pixel corner = viewer.find("corner O");
    viewer.drag(corner, {corner[0] + 20, corner[1]});
    viewer.await({{"undo", "Move triangle"}, {"@corner O", fmt::format("{} {}", corner[0] + 20, corner[1])}});
    enter(viewer, "Add a variation…", "post_curl");
    viewer.await_finished({{"undo", "Add post_curl"}});
    viewer.save_screenshot("xforms");

    viewer.click("Colour");
    viewer.click("palette " + own_palettes()[1].name);
    const Pixel hue = viewer.find("Hue");
    viewer.drag(hue, {hue[0] + 40, hue[1]});
    viewer.await_finished({{"undo", "Hue"}});
    viewer.save_screenshot("colour");
    viewer.press("ctrl+z");
    viewer.await({{"undo", "Choose palette"}, {"redo", "Hue"}});
    viewer.press("ctrl+s");
    viewer.await({{"modified", "false"}});
    EXPECT_EQ(viewer.quit(), 0);

    const Flame edited = saved("random.flame");
    EXPECT_EQ(edited.first_layer().palette, own_palettes()[1].palette);
    EXPECT_EQ(edited.first_layer().xforms[0].variations.back().type->name, "curl");
    EXPECT_NE(edited.first_layer().xforms[0].affine, random.first_layer().xforms[0].affine);
    Flame rest = edited;
    rest.first_layer().palette = random.first_layer().palette;
    rest.first_layer().xforms[0].variations.pop_back();
    rest.first_layer().xforms[0].affine.c = random.first_layer().xforms[0].affine.c;
    rest.first_layer().xforms[0].affine.f = random.first_layer().xforms[0].affine.f;
    EXPECT_TRUE(rest == random);
    EXPECT_NE(edited.camera.width, 900) << "the window's size is not the flame's";
    EXPECT_NE(edited.sampling.quality, 1);

    Viewer again(home, showing(home / "random.flame"));
    again.click("Export…");
    again.type("picture\t160\t90\t20");
    again.press("Return");
    again.await({{"typing", "false"}});
    again.click("Export");
    again.await({{"notice", "Saved " + (home / "picture.png").string()}});
    const Image picture = read_png(home / "picture.png");
    EXPECT_GT(std::ranges::count_if(picture.rgba, [](u8 level) { return level > 20 && level < 255; }), 1000);
    EXPECT_TRUE(saved("picture.png").first_layer().xforms[0].variations == edited.first_layer().xforms[0].variations);
}

TEST_F(EditorWindow, TypedNumbersXaosAndDroppedPalettesReachTheFile) {
    Viewer viewer(home, showing(gasket));
    viewer.press("x");
    enter(viewer, "O up", "0,25");
    enter(viewer, "Weight", "3");
    viewer.click("Solo");
    viewer.click("Xaos");
    enter(viewer, "xaos 1 to 2", "7");
    viewer.save_screenshot("xaos");
    viewer.click("Xforms");
    viewer.click("→");
    viewer.await({{"selected", "1"}});
    viewer.drop(home.write("mine.ugr", "green { gradient: index=0 color=65280 }"));
    viewer.click("palette green");
    viewer.await({{"undo", "Choose palette"}});

    viewer.ask_to_close();
    viewer.click("Cancel");
    viewer.press("ctrl+n");
    viewer.find("Discard changes");
    viewer.save_screenshot("unsaved");
    viewer.click("Save");
    viewer.await({{"title", "New"}});
    const Flame flame = saved();
    EXPECT_EQ(flame.first_layer().xforms[1].affine.f, -0.25);
    EXPECT_EQ(flame.first_layer().xforms[1].weight, 3);
    EXPECT_EQ(flame.first_layer().xforms[1].xaos, std::vector<double>{7});
    EXPECT_EQ(flame.first_layer().xforms[0].opacity, 1);
    EXPECT_EQ(flame.first_layer().palette, Palette(256, {0, 1, 0, 1}));
}

TEST_F(EditorWindow, FieldsTakeArithmeticTabBackspaceEnterAndEscape) {
    Viewer viewer(home, showing(gasket));
    viewer.press("x");
    enter(viewer, "Weight", "2*");
    viewer.await({{"modified", "false"}});
    viewer.click("Weight");
    viewer.type("5");
    viewer.await({{"modified", "true"}});
    viewer.press("Escape");
    viewer.await({{"modified", "false"}, {"typing", "false"}, {"undo", ""}});

    enter(viewer, "X across", "1\t0,25\t-1/3\tsqrt(4)");
    viewer.click("O across");
    viewer.type("0.759");
    viewer.save_screenshot("typing");
    viewer.press("BackSpace");
    viewer.press("Return");
    viewer.await({{"typing", "false"}});
    const Pixel opacity = viewer.find("Opacity");
    viewer.drag(opacity, opacity, "ctrl");
    viewer.type("1/8");
    viewer.press("ctrl+s");
    viewer.await({{"modified", "false"}, {"undo", "Opacity"}, {"mode", "auto"}});

    const Xform xform = saved().first_layer().xforms[0];
    EXPECT_EQ(xform.weight, 1);
    EXPECT_EQ(xform.opacity, 0.125);
    EXPECT_EQ(xform.affine, (Affine<double>{1, 1.0 / 3, 0.75, -0.25, 2, 0.5}));
}

TEST_F(EditorWindow, EditsOutliveAChangeOnDiskAndACrash) {
    Viewer viewer(home, showing(gasket));
    viewer.press("x");
    viewer.click("Duplicate");
    viewer.await({{"xforms", "4"}});
    const std::string theirs = Gasket{.name = "theirs"}.xml();
    home.write("test.flame", theirs);
    viewer.find("changed on disk");
    viewer.press("ctrl+s");
    viewer.find("Overwrite");
    viewer.save_screenshot("conflict");
    viewer.click("Cancel");
    EXPECT_EQ(read_file(gasket, theirs.size()), theirs);
    viewer.click("Reload");
    viewer.await({{"flame", "theirs"}, {"modified", "false"}});
    eventually("nothing is kept", [&] { return recovery_files() == 0; });
    viewer.press("ctrl+z");
    viewer.await({{"flame", "gasket"}, {"xforms", "4"}, {"modified", "true"}});
    eventually("the work is kept", [&] { return recovery_files() == 1; });
    {
        Viewer beside(home, showing(gasket));
        EXPECT_EQ(beside["@recovery"], "");
        EXPECT_EQ(beside.quit(), 0);
    }
    viewer.crash();

    Viewer after(home, {"--size", "900x860", "--quality", "1"});
    after.save_screenshot("recovery");
    after.click("Restore");
    after.await({{"title", "test.flame"}, {"xforms", "4"}, {"modified", "true"}});
    after.ask_to_close();
    after.click("Discard changes");
    EXPECT_EQ(after.await_exit(), 0);
    EXPECT_EQ(recovery_files(), 0U);
}

TEST_F(EditorWindow, KeepsControlCodesOutOfTheTitleAndOfFileNames) {
    Viewer viewer(home, showing(home.write("odd.flame", Gasket{.name = "a&#27;[2J&#x9b;&#x202e;&#10;z"}.xml())));
    viewer.press("ctrl+shift+s");
    viewer.await({{"typing", "true"}});
    viewer.press("Return");
    eventually("the flame is saved", [&] { return viewer["notice"].starts_with("Saved "); });
    for (const std::string& text : {viewer["notice"], viewer.title()}) {
        EXPECT_NE(text.find("2J"), std::string::npos) << text;
        for (const char* code : {"\x1b", "\xc2\x9b", "\xe2\x80\xae", "\n"})
            EXPECT_EQ(text.find(code), std::string::npos) << text;
    }
}

TEST_F(EditorWindow, AnotherLookUsesA3dCameraAndIsNoEdit) {
    Viewer viewer(home, showing(home.write("tilted.flame", Gasket{}.xml().insert(6, R"( cam_pitch="0.5")"))));
    viewer.click("Picture");
    viewer.click("Look");
    viewer.click("flam3");
    viewer.await_finished({{"warnings", "1"}});
    viewer.save_screenshot("look");
    viewer.click("Look");
    viewer.click("Apophysis");
    viewer.await_finished({{"warnings", "0"}, {"modified", "false"}});
}

TEST_F(EditorWindow, EditsAnyLayerAndFinalXformOfAJWildfireFlame) {
    Viewer viewer(home, showing(home.write("layered.flame", layered_xml)));
    viewer.press("x");
    viewer.await_finished({{"xforms", "3"}, {"scale", "14"}, {"warnings", "0"}});
    viewer.save_screenshot("layers");
    viewer.click("Layer");
    viewer.click("3 of 3");
    viewer.click("xform F2");
    viewer.await({{"xforms", "1"}, {"selected", "2"}});
    viewer.click("Colour type");
    viewer.click("Target colour");
    viewer.await({{"undo", "Colour type"}});
    viewer.press("ctrl+s");
    viewer.await_finished({{"modified", "false"}});
    const std::string before = R"(<finalxform linear="2")";
    EXPECT_EQ(read_file(home / "layered.flame", 1 << 20),
              std::string(layered_xml).insert(layered_xml.find(before) + before.size(), R"( color_type="TARGET")"));

    viewer.press("Right");
    viewer.press("Right");
    viewer.await_finished({{"time", "3"}, {"scale", "16"}});
    viewer.save_screenshot("curves");
}

TEST_F(EditorWindow, SaysWhatIsWrongWithThePicture) {
    Viewer viewer(
        home,
        showing(home.write("odd.flame", R"(<flame size="90 90" brigthness="9"><xform weight="1" blur="1"/></flame>)")));
    viewer.await_finished({{"warnings", "1"}});
    viewer.press("x");
    enter(viewer, "Weight", "0");
    viewer.await({{"error", "Not changed: every xform has weight 0"}, {"modified", "false"}});
    viewer.save_screenshot("refused");
}

} // namespace
} // namespace kiln::test
