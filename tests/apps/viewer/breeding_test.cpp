#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/rendering/breeding_grid.hpp"
#include "flame/io/write.hpp"
#include "support/devices.hpp"
#include "support/flames.hpp"
#include "util/platform/files.hpp"

#include <set>

namespace kiln::test {
namespace {

using viewer::BreedingGrid;
using viewer::BreedRequest;

/// Breeds a grid, and returns its flames as XML.
std::set<std::string> breed_all(viewer::UiQueue& queue, BreedingGrid& breeding_grid, const BreedRequest& request) {
    breeding_grid.request(request);
    eventually("the grid is ready", [&] { return queue.run_pending(), !breeding_grid.busy(); });
    std::set<std::string> genomes;
    for (std::size_t place = 0; place < BreedingGrid::children; ++place) {
        const viewer::Thumbnail& child = *breeding_grid.at(place);
        EXPECT_EQ(child.error, "");
        EXPECT_EQ(child.image.width, request.width);
        EXPECT_GT(std::set(child.image.rgba.begin(), child.image.rgba.end()).size(), 20U) << "levels";
        genomes.insert(to_xml(*child.flame));
    }
    return genomes;
}

using Breeding = BackendTest;
ON_EVERY_BACKEND(Breeding);

TEST_P(Breeding, ANewRequestDropsTheLastAndAnOldOneComesBackTheSame) {
    viewer::UiQueue queue([] {});
    viewer::DeviceFailover devices(device(), 1, [](const std::string&) {});
    viewer::ThumbnailRenderer renderer(devices);
    BreedingGrid breeding_grid(renderer, queue);
    const BreedRequest request{.parent = std::make_shared<const Flame>(gasket()), .width = 24, .height = 24};
    BreedRequest other = request;
    other.seed = 100;
    other.width = 16;
    const std::set<std::string> genomes = breed_all(queue, breeding_grid, request);
    EXPECT_EQ(genomes.size(), BreedingGrid::children);
    breeding_grid.request(request);
    EXPECT_FALSE(breeding_grid.busy());

    breeding_grid.request(other);
    EXPECT_EQ(breeding_grid.at(0), nullptr);
    EXPECT_EQ(breed_all(queue, breeding_grid, request), genomes);
}

void await_grid(Viewer& viewer, Report values) {
    values.insert({{"breeding", "false"}, {"at_rest", "true"}});
    viewer.find("child 8");
    viewer.await(values);
}

using BreedingWindow = WindowTest;

TEST_F(BreedingWindow, MakesMutatesCrossesAndUndoes) {
    const std::string pack = Gasket{}.xml() + Gasket{.name = "blue", .colour = "2040FF"}.xml();
    const auto file = home.write("pack.flame", pack);
    Viewer viewer(home, {file, "--size", "900x540", "--quality", "2", "--seed", "3"});
    viewer.await_finished();

    viewer.press("n");
    viewer.await({{"title", "pack.flame"}, {"flames", "3"}, {"flame", "grand julian 3"}});
    const Report random = viewer.await_finished();
    viewer.press("b");
    await_grid(viewer, {{"undo", "Random flame"}});
    viewer.save_screenshot("breeding");
    viewer.move(viewer.find("child 2"));
    viewer.find("Keep");
    viewer.save_screenshot("keep");
    viewer.click("Keep");
    await_grid(viewer, {{"flames", "4"}, {"flame", random.at("flame")}, {"scale", random.at("scale")}});
    viewer.click("child 4");
    await_grid(viewer, {{"undo", "Mutate"}, {"flame", random.at("flame")}});
    viewer.press("ctrl+z");
    await_grid(viewer, {{"undo", "Keep a flame"}, {"scale", random.at("scale")}});

    viewer.click("Cross");
    viewer.click("Partner");
    viewer.click("partner 0");
    await_grid(viewer, {});
    viewer.save_screenshot("crossing");
    viewer.click("child 0");
    viewer.await({{"undo", "Cross"}});
    viewer.click("Show the picture");
    viewer.find("Show the grid");
    EXPECT_EQ(viewer.await_finished({{"error", ""}}).count("@child 0"), 0U);
    EXPECT_EQ(read_file(file, 1 << 20), pack);
}

} // namespace
} // namespace kiln::test
