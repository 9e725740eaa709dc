// The export queue and the edits of keys, without a window.

#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/state/keys.hpp"
#include "image/decode.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

namespace kiln::viewer {
namespace {

class ViewerWork : public testing::Test {
protected:
    void open(const std::string& xml) {
        state.emplace(*opened.device, Options{.file = home.write("test.flame", xml), .quality = 1}, Settings{}, [] {});
        state->documents.disable_recovery();
    }
    void await(const std::string& what, const std::function<bool()>& holds) {
        test::eventually(what, [&] {
            state->update();
            state->submit({40, 30}, {0, 0, 40, 30});
            return holds();
        });
    }
    void await_exports() {
        await("the queue is empty", [&] { return !state->exporter.busy(); });
    }
    void await_keys(const std::vector<double>& times) {
        await("the keys are in their places", [&] { return std::ranges::equal(state->player.marks(), times); });
    }
    ExportRequest request_for(const std::string& name, double quality = 5) const {
        return {home / name, {.width = 40, .height = 30, .quality = quality}};
    }

    test::ScratchFolder home;
    OpenedDevice opened = open_device({Backend::cpu, 2});
    std::optional<ViewerState> state;
};

TEST_F(ViewerWork, QueuedFlamesReplaceNoFileAndAreExportedAsTheyWereQueued) {
    const std::string twin = test::Gasket{.name = "twin"}.xml();
    open(twin + test::Gasket{.name = "bad", .corner_weight = -1}.xml() + twin);
    home.write("twin.png", "precious");
    state->exporter.set_paused(true);
    state->export_picture(request_for("twin-2.png"));
    EXPECT_THROW(state->export_picture(request_for("./twin-2.png")), WouldReplace);
    state->documents.document().mark({0, 1, 2});
    state->export_marked_flames(request_for(""), ".png");
    state->edit("Brightness", [](Flame& flame) { flame.tone.brightness = 9; });
    state->quit();
    EXPECT_TRUE(state->asking_to_stop_export());

    state->exporter.set_paused(false);
    await_exports();
    EXPECT_EQ(read_file(home / "twin.png", 100), "precious");
    for (const char* name : {"twin-2.png", "twin-3.png", "twin-4.png"})
        EXPECT_EQ(Flame::load(home / name).tone.brightness, 4) << name;
    EXPECT_TRUE(state->messages.error.starts_with("bad.png was not exported")) << state->messages.error;
    EXPECT_EQ(state->messages.notice, "Saved 3 files");
}

TEST_F(ViewerWork, APausedExportStandsStillAndEndsWithTheSamePicture) {
    open(test::Gasket{}.xml());
    constexpr double quality = 50'000;
    Exporter& exporter = state->exporter;
    state->export_picture(request_for("paused.png", quality));
    state->export_picture(request_for("cancelled.png"));
    state->export_picture(request_for("straight.png", quality));
    exporter.cancel(*exporter.entries().at(1));
    // Without updates, the entry stays in the queue even if its export ends.
    const Exporter::Entry& first = *exporter.entries().at(0);
    test::eventually("the export is under way", [&] { return first.progress > 0; });
    exporter.set_paused(true);
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    EXPECT_FALSE(std::filesystem::exists(home / "paused.png"));

    exporter.set_paused(false);
    await_exports();
    EXPECT_EQ(read_png(home / "paused.png").rgba, read_png(home / "straight.png").rgba);
    EXPECT_FALSE(std::filesystem::exists(home / "cancelled.png"));
}

TEST_F(ViewerWork, AnExportHasTheDepthAndMetadataAskedForAndGoesOnFromItsCheckpoint) {
    open(test::Gasket{}.xml());
    for (const auto& [name, quality] : {std::pair{"deep.png", 50}, {"deep.png", 100}, {"straight.png", 100}}) {
        ExportRequest request = request_for(name, quality);
        request.options.depth = Depth::sixteen;
        request.options.checkpoint = std::filesystem::path(request.path).replace_extension(".kiln");
        request.metadata = Metadata::none;
        state->export_picture(request);
        await_exports();
    }
    EXPECT_EQ(state->messages.error, "");
    const std::string bytes = read_file(home / "deep.png", 1 << 20);
    constexpr std::size_t bit_depth_in_header = 24;
    EXPECT_EQ(bytes.at(bit_depth_in_header), 16);
    EXPECT_EQ(bytes.find("flam3_genome"), std::string::npos);
    EXPECT_TRUE(bytes == read_file(home / "straight.png", 1 << 20));
    EXPECT_TRUE(std::filesystem::exists(home / "deep.kiln"));
}

TEST_F(ViewerWork, ALoopKeepsItsLengthWhicheverKeyComesFirst) {
    open(test::Gasket{}.xml().insert(6, R"( kiln_loop_frames="40" kiln_fps="20")"));
    state->player.set_playing(false);
    await_keys({0});
    add_key(*state);
    await_keys({0, 20});
    duplicate_key(*state);
    await_keys({0, 20, 30});
    move_key(*state, 20);
    EXPECT_EQ(state->messages.error, "Not changed: there is a key at frame 20 already");

    state->select(0);
    move_key(*state, 25);
    await_keys({20, 25, 30});
    EXPECT_EQ(state->document().index(), 1U);
    EXPECT_EQ(state->player.frame(), 25);
    state->select(0);
    delete_key(*state);
    await_keys({25, 30});
    EXPECT_EQ(state->player.frame_count(), 40);
    EXPECT_EQ(state->player.frames_per_second(), 20);

    for (int step = 0; step < 4; ++step) state->undo();
    EXPECT_FALSE(state->document().modified());
}

TEST_F(ViewerWork, AKeyAddedInAPackStartsAnAnimationOfItsOwn) {
    open(test::Gasket{}.xml() + test::Gasket{.name = "second"}.xml());
    state->select(1);
    state->player.set_playing(false);
    await_keys({0});
    add_key(*state);
    await_keys({0, 80});
    EXPECT_EQ(state->document().path(), "");
    EXPECT_EQ(state->document().name(0), "second");
    EXPECT_EQ(state->document().index(), 1U);
    EXPECT_TRUE(state->document().modified());
}

} // namespace
} // namespace kiln::viewer
