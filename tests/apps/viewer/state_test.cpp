// The viewer without its window: exports, modes, settings, closing, and a device that fails.

#include "apps/viewer/desktop.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/state/arithmetic.hpp"
#include "apps/viewer/state/statistics_text.hpp"
#include "apps/viewer/state/viewer_state.hpp"
#include "backends/forwarding_device.hpp"
#include "flame/editing/xforms.hpp"
#include "image/decode.hpp"
#include "render/devices.hpp"
#include "util/platform/files.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace kiln::viewer {
namespace {

using test::Gasket;

/// The CPU, until it is told to fail as a lost GPU does.
class FailingDevice final : public ForwardingDevice {
public:
    FailingDevice() : ForwardingDevice(open_device({Backend::cpu, 2}).device) {}

    std::string name() const override { return "failing"; }
    std::size_t free_bytes() const override { return check(), inner_->free_bytes(); }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override {
        return check(), std::make_unique<FailingBuilder>(*this);
    }
    std::unique_ptr<PostProcessor> make_post_processor() override { return check(), inner_->make_post_processor(); }
    void on_warning(const std::function<void(const Warning&)>& listener) override { warn = listener; }

    std::atomic<bool> is_lost = false;
    std::atomic<int> starts = 0; ///< How many histograms have been started.
    std::function<void(const Warning&)> warn;

private:
    class FailingBuilder final : public HistogramBuilder {
    public:
        explicit FailingBuilder(FailingDevice& device)
            : device_(device), cpu_(device.inner_->make_histogram_builder()) {}

        void start(const PlanPart& part, const Accumulation& how) override {
            ++device_.starts;
            use().start(part, how);
        }
        void extend(const PlanPart& part) override { use().extend(part); }
        void add(std::size_t first, std::span<const u64> totals) override { use().add(first, totals); }
        void advance(u64 iterations) override { use().advance(iterations); }
        double progress() const override { return cpu_->progress(); }
        Statistics flush() override { return use().flush(); }
        HistogramView totals() const override { return cpu_->totals(); }
        void read(std::size_t first, std::span<u64> totals) const override { use().read(first, totals); }

    private:
        HistogramBuilder& use() const { return device_.check(), *cpu_; }

        FailingDevice& device_;
        std::unique_ptr<HistogramBuilder> cpu_;
    };

    void check() const {
        if (is_lost) throw make_error<DeviceError>("it fell off the bus");
    }
};

class ViewerStateTest : public testing::Test {
protected:
    void open(const std::filesystem::path& file, const Settings& settings = {}, double quality = 5) {
        state.reset();
        state = std::make_unique<ViewerState>(
            device, Options{.file = file, .quality = quality, .device = {.threads = 2}}, settings, [] {});
        state->documents.disable_recovery();
    }
    void open_text(const std::string& xml) { open(home.write("test.flame", xml)); }

    void await(const std::string& what, const std::function<bool()>& holds) {
        test::eventually(what, [&] {
            state->update();
            state->submit({80, 60}, {0, 0, 80, 60});
            return holds();
        });
    }
    void await_picture() {
        await("the picture is finished", [&] {
            state->live.take_picture(frame);
            return frame && frame->spec == state->spec() && frame->finished && !state->status().working;
        });
    }
    ExportRequest request_for(const std::string& name, Size size = {40, 30}, double quality = 5) const {
        return {home / name, {.width = size.width, .height = size.height, .quality = quality}};
    }
    void export_picture(const std::string& name, Size size = {40, 30}) {
        state->export_picture(request_for(name, size));
        await("the export ends", [&] { return !state->exporter.busy(); });
        EXPECT_EQ(state->messages.error, "");
    }
    void save() {
        state->documents.save();
        await("the save ends", [&] { return !state->documents.saving(); });
        EXPECT_FALSE(state->document().modified());
    }
    bool warns_of(const std::string& words) const {
        return std::ranges::any_of(state->warnings(),
                                   [&](const std::string& line) { return line.find(words) != std::string::npos; });
    }

    test::ScratchFolder home;
    FailingDevice device;
    std::unique_ptr<ViewerState> state;
    std::unique_ptr<LivePicture> frame;
};

TEST_F(ViewerStateTest, GoesOnWithTheCpuAndKeepsItsEditsWhenTheDeviceIsLost) {
    open_text(Gasket{}.xml());
    const auto thumbnail = [&] { return state->thumbnails.get(state->document(), 0, {20, 15}); };
    await("there is a thumbnail", [&] { return thumbnail() != nullptr; });
    await_picture();
    state->edit("Rename", [](Flame& flame) { flame.info.name = "edited"; });
    device.is_lost = true;
    state->edit("Weight", [](Flame& flame) { flame.first_layer().xforms[0].weight = 2; });
    await_picture();

    EXPECT_NE(&state->device(), &device);
    EXPECT_EQ(frame->device, &state->device());
    EXPECT_GT(frame->statistics[0].held(), 0U);
    ASSERT_EQ(state->messages.alerts.size(), 1U);
    EXPECT_TRUE(state->messages.alerts[0].ends_with("it fell off the bus")) << state->messages.alerts[0];
    await("the thumbnail follows the edit", [&] { return thumbnail()->flame == state->document().flame(); });
    EXPECT_EQ(thumbnail()->error + state->status().error, "");
    export_picture("after.png");

    state->with_editor(&editing::Editor::undo);
    save();
    EXPECT_EQ(FlameFile::open(home / "test.flame").name(0), "edited");
}

TEST_F(ViewerStateTest, EachUserOfTheDeviceCanBeTheOneThatFindsItLost) {
    const auto after_loss = [&](const std::function<void()>& use) {
        device.is_lost = false;
        open_text(Gasket{}.xml());
        await_picture();
        device.is_lost = true;
        use();
        EXPECT_NE(&state->device(), &device);
    };
    after_loss([&] {
        export_picture("picture.png");
        EXPECT_EQ(read_png(home / "picture.png").width, 40);
    });
    after_loss([&] {
        std::shared_ptr<const Thumbnail> thumbnail;
        await("there is a thumbnail", [&] {
            return bool(thumbnail = state->thumbnails.get(state->document(), 0, {20, 15}));
        });
        EXPECT_EQ(thumbnail->image.width, 20);
    });
    after_loss([&] {
        state->breeding_grid.request({.parent = state->document().flame(), .width = 16, .height = 12});
        await("there is a child", [&] { return state->breeding_grid.at(0) != nullptr; });
        EXPECT_EQ(state->breeding_grid.at(0)->image.width, 16);
    });
    after_loss([&] {
        state->run_lab(0, 0);
        await("the lab ends", [&] { return !state->lab().busy(); });
        EXPECT_EQ(state->lab().state().error, "");
    });
    if (!test::is_installed("ffmpeg")) return;
    after_loss([&] {
        state->player.timing.length = 2;
        state->export_video(request_for("clip.mp4", {32, 24}, 1), false);
        await("the export ends", [&] { return !state->exporter.busy(); });
        EXPECT_EQ(state->messages.error, "");
        EXPECT_TRUE(std::filesystem::exists(home / "clip.mp4"));
    });
}

TEST_F(ViewerStateTest, ShowsADevicesWarningFromAnyThread) {
    open_text(Gasket{}.xml());
    std::thread([&] { device.warn({.message = "the kernel did not compile"}); }).join();
    state->update();
    EXPECT_EQ(state->messages.alerts, std::vector<std::string>{"the kernel did not compile"});
}

TEST_F(ViewerStateTest, ExportsThePixelsThatTheSameSizeAndQualityGiveElsewhere) {
    open_text(Gasket{}.xml().insert(6, R"( zoom="0.5")"));
    state->with_editor([](editing::Editor& editor) { editor.set_solo(0); });
    export_picture("wide.png", {96, 24});
    const RenderOptions options{.width = 96, .height = 24, .quality = 5};
    const auto picture = Renderer(device).render(FlameFile::open(home / "test.flame").flame(0), options);
    EXPECT_EQ(read_png(home / "wide.png").rgba, picture ? picture->image().rgba : std::vector<u8>());
}

TEST_F(ViewerStateTest, ExportsInStripsWhatDoesNotFitInMemory) {
    open_text(Gasket{}.xml());
    await_picture();
    export_picture("whole.png", {600, 600});
    ExportRequest request = request_for("strips.png", {600, 600});
    request.options.memory = 12 << 20;
    device.starts = 0;
    state->exporter.export_picture(state->flame(), request);
    test::eventually("the export ends", [&] { return state->update(), !state->exporter.busy(); });
    EXPECT_GT(device.starts, 1);
    EXPECT_EQ(read_png(home / "strips.png").rgba, read_png(home / "whole.png").rgba);
}

TEST_F(ViewerStateTest, AnExportThatCannotOrMustNotBeWrittenNeverStarts) {
    open_text(Gasket{}.xml());
    export_picture("picture.exr");
    EXPECT_TRUE(is_exr(read_file(home / "picture.exr", 1 << 20)));
    export_picture("open.png");
    export_picture("open.png");

    open(home / "open.png");
    std::filesystem::create_symlink(home / "test.flame", home / "link.png");
    home.write("flames.png", Gasket{}.xml());
    for (const char* name : {"open.png", "test.flame", "link.png", "flames.png", "no/folder.png", "picture.xyz"}) {
        EXPECT_THROW(state->export_picture(request_for(name)), Error) << name;
        EXPECT_FALSE(state->exporter.busy()) << name;
    }
    EXPECT_THROW(state->export_picture(request_for("wide.jpg", {70'000, 1})), Error);
    EXPECT_THROW(state->export_video(request_for("no/folder.mp4", {32, 24}), false), Error);
}

TEST_F(ViewerStateTest, AnExportedPictureCarriesNoNotesAndOpensWithItsLookSeedAndJitter) {
    const std::string file = home.write("test.flame", Gasket{}.xml().insert(6, R"( notes="private")"));
    const RenderOptions given{.seed = 7, .look = Look::fractorium, .jitter = 0.5};
    state = std::make_unique<ViewerState>(device, Options{.file = file, .render = given}, Settings{}, [] {});
    export_picture("picture.png");
    EXPECT_EQ(
        picture_comment(read_file(home / "picture.png", 1 << 20), genome_keyword).value_or("private").find("private"),
        std::string::npos);
    open(home / "picture.png");
    EXPECT_EQ(state->options, given);
    export_picture("again.png");
    EXPECT_EQ(read_png(home / "again.png").rgba, read_png(home / "picture.png").rgba);

    state->documents.open(file);
    await("the flame file opens", [&] { return state->document().path() == file; });
    EXPECT_EQ(state->options, RenderOptions{});
}

TEST_F(ViewerStateTest, TheCommandLinesOptionsReachThePictureButNotTheFile) {
    const auto text = [](double brightness) {
        return Gasket{.brightness = brightness}.xml().insert(6, R"( passes="3")");
    };
    const RenderOptions given{.look = Look::fractorium, .randomness = Randomness::box_muller};
    const Options options{.file = home.write("test.flame", text(4)), .quality = 5, .render = given};
    state = std::make_unique<ViewerState>(device, options, Settings{}, [] {});
    state->documents.disable_recovery();
    state->edit("Brightness", [](Flame& flame) { flame.tone.brightness = 2; });
    await_picture();
    const RenderJob job = make_live_job(frame->spec);
    EXPECT_EQ(job.options.look, Look::fractorium);
    EXPECT_EQ(job.flame.sampling.randomness, Randomness::box_muller);
    save();
    EXPECT_EQ(read_file(home / "test.flame", 1 << 20), text(2));
}

TEST_F(ViewerStateTest, ALossyModeIsNeitherKeptNorRestored) {
    const auto file = home.write("test.flame", Gasket{}.xml());
    open(file, {.sidebar_tab = "Colour", .mode = Mode::racy});
    EXPECT_EQ(state->mode(), Mode::automatic);
    EXPECT_EQ(state->settings_to_keep(), (Settings{.sidebar_tab = "Colour", .recent_files = {file}}));

    state->set_mode(Mode::packed);
    state->show_race();
    EXPECT_EQ(state->mode(), Mode::racy);
    EXPECT_EQ(state->settings_to_keep().mode, Mode::packed);
    state->set_comparison(Comparison::none);
    EXPECT_EQ(state->mode(), Mode::packed);
}

TEST_F(ViewerStateTest, LookingAtOneFlameAndSavingAnotherLeavesTheFirstAsItWas) {
    const std::string first = Gasket{}.xml();
    open_text(first + Gasket{}.xml());
    state->fit();
    await("the view is fitted", [&] { return !state->views_frame(); });
    state->select(1);
    EXPECT_TRUE(state->views_frame());
    state->edit("Rename", [](Flame& flame) { flame.info.name = "edited"; });
    save();
    EXPECT_TRUE(read_file(home / "test.flame", 1 << 20).starts_with(first));
}

TEST_F(ViewerStateTest, EndlessOrbitsHoldUpNeitherOtherFlamesNorClosing) {
    for (const char* endless : {R"( fuse="1000000000")", R"( sub_batch_size="1000000000")"}) {
        open(home.write("test.flame", Gasket{}.xml().insert(6, endless) + Gasket{}.xml()), {}, 1e6);
        await("the render is under way", [&] { return state->status().working; });
        await("there is a thumbnail", [&] { return state->thumbnails.get(state->document(), 0, {20, 15}) != nullptr; });
        state->export_picture(request_for("endless.png", {64, 48}, 1e6));
        state->fit();
        state->breeding_grid.request({.parent = state->document().flame(), .width = 16, .height = 12});
        await("there is a child", [&] { return state->breeding_grid.at(0) != nullptr; });
        const Stopwatch watch;
        state.reset();
        EXPECT_LT(watch.seconds(), 10) << endless;
    }
}

TEST_F(ViewerStateTest, SaysWhyAPictureIsBlankAndWhenItTakesDoublePrecision) {
    open_text(R"(<flame size="40 30" scale="10"><xform weight="1" blur="1" opacity="0"/></flame>)");
    await("the cause is given", [&] { return warns_of("opacit"); });

    open_text(Gasket{}.xml());
    await_picture();
    EXPECT_EQ(state->warnings(), std::vector<std::string>{});
    // Floats are a quarter of a unit apart out there.
    state->edit("Move", [](Flame& flame) {
        constexpr double far = 3e6;
        for (Xform& xform : flame.first_layer().xforms) xform.affine.c += far / 2;
        flame.first_layer().final_xforms = {editing::new_xform(flame.first_layer())};
        flame.first_layer().final_xforms.at(0).affine.c = -far;
        flame.sampling.warm_up = 60;
    });
    await("double precision is chosen", [&] { return warns_of("double"); });
    await_picture();
    std::set<int> lit_columns;
    for (int pixel = 0; pixel < frame->width * frame->height; ++pixel)
        if (frame->buffers[buffer::chosen].pixels[pixel] & 0xffffff) lit_columns.insert(pixel % frame->width);
    EXPECT_GT(lit_columns.size(), 20U);
}

TEST(ViewerStatisticsText, NeverRoundsALossToNothing) {
    EXPECT_EQ(with_commas(999), "999");
    EXPECT_EQ(with_commas(12'345'678'901), "12,345,678,901");
    EXPECT_EQ(abbreviated(999'700), "1.00 M");
    EXPECT_EQ(abbreviated(1.234e11), "123 G");
    EXPECT_EQ(percentage(0), "0%");
    EXPECT_EQ(percentage(1e-12), "<0.001%");
    EXPECT_EQ(percentage(0.5812), "58.1%");

    const ModeRecord racy{{.deposits = 100, .lost = 58}, {.iterations = 10, .seconds = 1}};
    const ModeRecord tiled{{.deposits = 100}, {.iterations = 50, .seconds = 1}};
    const std::string found = comparison_summary(Mode::tiled, tiled, Mode::racy, racy);
    EXPECT_NE(found.find("racy has lost 58.0%"), std::string::npos) << found;
    EXPECT_NE(found.find("5.0× slower than tiled"), std::string::npos) << found;
}

TEST(ViewerArithmetic, TakesOneFiniteNumberAndNothingElse) {
    EXPECT_EQ(evaluate("1/3"), 1.0 / 3);
    EXPECT_EQ(evaluate(" -0,25 "), -0.25);
    EXPECT_EQ(evaluate("1e-3"), 0.001);
    EXPECT_EQ(evaluate("sqrt(2)/2"), std::sqrt(2.0) / 2);
    EXPECT_EQ(evaluate("max(1; 2,5) * pi"), 2.5 * pi);
    for (const char* text : {"", " ", "1/", "1/0", "sqrt(-1)", "1 2", "1;2", "1.2.3", "3x", "(1", "\"1\"", "é"})
        EXPECT_EQ(evaluate(text), std::nullopt) << text;
}

TEST(ViewerSettings, ReadsTheFirstFormatAndKeepsWhatItDoesNotKnow) {
    const test::ScratchFolder folder;
    const auto path = folder.write("viewer.json", "\xEF\xBB\xBF"
                                                  R"({"version": 1, "window_width": 900, "window_height": 700,
        "window_position": [30, 40], "maximised": true, "ui_scale": 1.5, "show_sidebar": false, "show_flames": false,
        "sidebar_tab": "Picture", "mode": "packed", "rival": "atomic", "gpu_quality": 7, "cpu_quality": 8,
        "folder": "/flämes", "from_a_later_release": 1})");
    const Settings expected{900,          700,          {{30, 40}}, true, 1.5,   false, false,    "Picture",
                            Mode::packed, Mode::atomic, 7,          8,    false, {},    "/flämes"};
    EXPECT_EQ(load_settings(path), expected);

    save_settings(path, {});
    EXPECT_EQ(load_settings(path), Settings{});
    EXPECT_NE(read_file(path, 1 << 20).find("from_a_later"), std::string::npos);
    save_settings(folder / "new/folder/viewer.json", expected);
    EXPECT_EQ(load_settings(folder / "new/folder/viewer.json"), expected);
}

TEST(ViewerSettings, DamageCostsOnlyWhatIsDamaged) {
    const test::ScratchFolder folder;
    for (const char* text : {"", "[1]", R"({"mode": "pac)"})
        EXPECT_EQ(load_settings(folder.write("viewer.json", text)), Settings{});
    const auto path = folder.write("viewer.json", R"({"window_width": -5, "window_height": 1e99, "ui_scale": "big",
        "window_position": [1], "mode": "discard", "rival": "tiled"})");
    EXPECT_EQ(load_settings(path), Settings{.rival = Mode::tiled});
}

} // namespace
} // namespace kiln::viewer
