// Exact work in the real window: typed values, steps, the frame, the 3D camera and the finishing controls.

#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/state/settings.hpp"
#include "flame/io/palette_pack.hpp"
#include "image/decode.hpp"
#include "render/devices.hpp"
#include "render/renderer.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace kiln::test {
namespace {

class GasketWindow : public WindowTest {
protected:
    std::vector<std::string> showing(const std::string& xml) const {
        save_settings(home / "kiln/viewer.json", viewer::Settings{.show_flames = false, .folder = home.path()});
        return {home.write("test.flame", xml), "--size", "800x900", "--quality", "2", "--backend", "cpu"};
    }
    Flame saved(Viewer& viewer) const {
        viewer.await({{"modified", "true"}, {"typing", "false"}, {"at_rest", "true"}});
        viewer.press("ctrl+s");
        eventually("the flame is saved", [&] { return viewer["notice"].starts_with("Saved "); });
        return Flame::load(home / "test.flame");
    }
    /// A tab in `text` goes on to the next field.
    static void fill(Viewer& viewer, const std::string& field, const std::string& text) {
        viewer.click(field);
        viewer.type(text);
        viewer.press("Return");
        viewer.await({{"typing", "false"}});
    }
};

TEST_F(GasketWindow, BuildsAGasketFromTypedValuesFramesItAndExportsIt) {
    std::string xml = Gasket{}.xml();
    xml.replace(xml.find("<xform"), xml.find("<palette") - xml.find("<xform"), R"(<xform weight="1" linear="1"/>)");
    Viewer viewer(home, showing(xml));
    viewer.press("x");
    fill(viewer, "X across", "1/2\t0\t0\t1/2\t0\t1/2");
    viewer.click("section Rotate, move, scale and flip");
    viewer.click("Pivot");
    viewer.click("The origin");
    // Two copies go round the origin. Each is then turned upright again, which leaves its corner O where it is.
    viewer.click("Duplicate");
    fill(viewer, "Rotate by", "360/3");
    viewer.click("↻");
    viewer.click("Duplicate");
    viewer.await({{"xforms", "3"}});
    viewer.click("↻");
    viewer.click("Pivot");
    viewer.click("Each corner O");
    viewer.click("↺");
    const Pixel second = viewer.find("xform 2");
    viewer.drag(second, second, "ctrl");
    viewer.click("↺");
    viewer.click("xform 1");
    fill(viewer, "Xform name", "top");

    viewer.click("Frame");
    fill(viewer, "Frame width", "240");
    viewer.click("1:1");
    fill(viewer, "Centre x", "0\t-1/4\t120/sqrt(3)*2");
    const Flame flame = saved(viewer);
    viewer.await_finished();
    viewer.save_screenshot("gasket");
    ASSERT_EQ(flame.first_layer().xforms.size(), 3U);
    for (const int index : {0, 1, 2}) {
        const auto [a, b, c, d, e, f] = flame.first_layer().xforms[index].affine;
        const double angle = index * 2 * std::numbers::pi / 3;
        for (const double error : {a - 0.5, b, d, e - 0.5, c - std::sin(angle) / 2, f + std::cos(angle) / 2})
            EXPECT_NEAR(error, 0, 1e-15) << index;
    }
    EXPECT_EQ(flame.first_layer().xforms[0].name, "top");
    EXPECT_TRUE(flame.camera == (Camera{240, 240, {0, -0.25}, flame.camera.scale}));

    viewer.press("ctrl+e");
    viewer.type("gasket");
    viewer.press("Return");
    viewer.await({{"notice", "Saved " + (home / "gasket.png").string()}});
    const Image picture = read_png(home / "gasket.png");
    const auto device = open_device({Backend::cpu, 2}).device;
    const RenderOptions options{.quality = Flame::load(home / "gasket.png").sampling.quality};
    EXPECT_TRUE(picture.rgba == Renderer(*device).render(flame, options).value().image().rgba);
    // The gasket's base runs from edge to edge of the frame, and its middle is empty.
    const auto is_lit = [&](int x, int y) { return picture.rgba.at(4 * std::size_t(240 * y + x)) > 0; };
    for (const int x : {1, 60, 238}) EXPECT_TRUE(is_lit(x, 223) && !is_lit(x, 225)) << x;
    EXPECT_TRUE(is_lit(120, 17) && !is_lit(120, 14) && !is_lit(120, 155));
}

TEST_F(GasketWindow, OrbitsTheCameraAndDragsATiltedTriangle) {
    Viewer viewer(home, showing(Gasket{}.xml()));
    viewer.click("Frame");
    viewer.click("Use Fractorium's look");
    viewer.click("Orbit");
    viewer.drag({150, 600}, {220, 380});
    viewer.await({{"undo", "Orbit"}});
    fill(viewer, "Perspective", "0.3");
    viewer.press("x");
    const Pixel corner = viewer.find("corner O"), to{corner[0] - 30, corner[1] + 20};
    viewer.drag(corner, to);
    viewer.await({{"undo", "Move triangle"}});
    const Pixel moved = viewer.find("corner O");
    EXPECT_LE(std::abs(moved[0] - to[0]) + std::abs(moved[1] - to[1]), 2);
    const Flame flame = saved(viewer);
    EXPECT_EQ(look_of(flame), Look::fractorium);
    EXPECT_GT(flame.camera.view3d.pitch, 0.5);
    EXPECT_NE(flame.camera.view3d.yaw, 0);
}

TEST_F(GasketWindow, CopiesXformsKeepsFavouritesAndSavesAPalette) {
    Viewer viewer(home, showing(Gasket{}.xml()));
    viewer.press("x");
    viewer.press("ctrl+shift+c");
    viewer.press("ctrl+shift+v");
    viewer.await({{"xforms", "4"}, {"undo", "Paste xforms"}});
    viewer.click("Add a variation…");
    viewer.type("julian");
    viewer.find("preview julian");
    viewer.click("star julian");
    viewer.click("choose julian");
    fill(viewer, "julian_dist", "3");
    viewer.click("reset julian_dist");
    const Xform pasted = saved(viewer).first_layer().xforms.at(3);
    EXPECT_EQ(pasted.affine, (Affine<double>{0.5, 0, 0.5, 0, 0.5, 0.5}));
    EXPECT_EQ(pasted.variations.at(1).parameters.at(1), 1);

    viewer.press("c");
    viewer.click("Save…");
    viewer.type("mine");
    viewer.press("Return");
    viewer.find("palette gasket");
    EXPECT_EQ(read_palette_pack(home / "mine.ugr").at(0).palette, Flame::parse(Gasket{}.xml()).first_layer().palette);
    EXPECT_EQ(viewer.quit(), 0);
    EXPECT_EQ(viewer::load_settings(home / "kiln/viewer.json").favourite_variations,
              std::vector<std::string>{"julian"});
}

TEST_F(GasketWindow, ShowsTransparencyOverAChequerboardAndSavesOnlyWhatWasSet) {
    const std::string xml = Gasket{}.xml();
    Viewer viewer(home, showing(xml));
    viewer.click("Picture");
    viewer.click("Transparent");
    viewer.await_pixels("the chequerboard shows", [](const Image& image) {
        const auto red_at = [&](int x) { return image.rgba.at(4 * std::size_t(image.width * 200 + x)); };
        return red_at(30) > 0 && red_at(42) > 0 && red_at(30) != red_at(42);
    });
    viewer.click("section Tone");
    viewer.click("section Filter");
    const Pixel radius = viewer.find("Estimator radius");
    viewer.drag(radius, radius, "ctrl");
    viewer.type("5/2");
    viewer.press("Return");
    saved(viewer);
    const std::string before = R"(estimator_radius="0")";
    EXPECT_EQ(read_file(home / "test.flame", 1 << 20),
              std::string(xml).replace(xml.find(before), before.size(), R"(estimator_radius="2.5")"));
}

} // namespace
} // namespace kiln::test
