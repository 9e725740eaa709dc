#include <kiln/kiln.hpp>

#include "support/folders.hpp"
#include "support/gasket.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace kiln {
namespace {

template <class Work> std::string error_from(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

std::string contents(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

Flame gasket() { return Flame::parse(test::gasket_xml()); }

class Library : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda && Renderer().backend() != Backend::cuda) GTEST_SKIP() << "no GPU";
        renderer = std::make_unique<Renderer>(DeviceOptions{.backend = GetParam(), .threads = 2});
    }

    Picture render(const Flame& flame, const RenderOptions& options = {}) {
        return renderer->render(flame, options).value(); // NOLINT(bugprone-unchecked-optional-access)
    }

    std::unique_ptr<Renderer> renderer;
    test::ScratchFolder folder;
};

INSTANTIATE_TEST_SUITE_P(On, Library, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& run) { return run.param == Backend::cpu ? "cpu" : "cuda"; });

TEST_P(Library, SavesWhatTheProgramDoes) {
    const std::string file = folder.write("gasket.flame", test::gasket_xml());
    const auto expect_same = [&](const RenderOptions& options, const std::string& ending, const std::string& flags) {
        const std::string ours = folder / ("library" + ending), theirs = folder / ("program" + ending);
        render(Flame::load(file), options).save(ours);
        const std::string command = "'" + (test::program_folder() / "kiln").string() + "' render '" + file + "' -o '" +
                                    theirs + "' --backend " + (GetParam() == Backend::cpu ? "cpu " : "cuda ") + flags;
        ASSERT_EQ(std::system(command.c_str()), 0);
        EXPECT_TRUE(contents(ours) == contents(theirs)) << flags;
    };
    expect_same({}, ".png", "");
    expect_same({.width = 72, .quality = 9, .supersample = 2, .seed = 5, .look = Look::fractorium, .transparent = true},
                ".png", "--size 72x48 --quality 9 --supersample 2 --seed 5 --look fractorium --transparent");
    expect_same({.height = 16, .look = Look::apophysis, .precision = Precision::float64}, ".jpg",
                "--size 24x16 --look apophysis --precision double");
    EXPECT_EQ(Flame::load(folder / "library.png").width(), 72);
}

TEST_P(Library, ASavedPictureRendersAgainAsItselfUnlessItHasNoMetadata) {
    const Picture first = render(gasket(), {.seed = 5, .look = Look::fractorium});
    first.save(folder / "a.png");
    for (const Flame& flame : {Flame::load(folder / "a.png"), Flame::parse(contents(folder / "a.png"))})
        EXPECT_TRUE(std::ranges::equal(render(flame).bytes(), first.bytes()));
    first.save(folder / "a.png", Metadata::none);
    EXPECT_NE(error_from([&] { Flame::load(folder / "a.png"); }).find("carries no flame"), std::string::npos);
}

TEST_P(Library, ATransparentPictureGetsItsBackgroundInAFormatWithoutAlpha) {
    render(Flame::parse(test::gasket_xml(R"(background="1 1 0")")), {.transparent = true}).save(folder / "a.ppm");
    EXPECT_TRUE(contents(folder / "a.ppm").ends_with(std::string("\xFF\xFF\0", 3)));
}

TEST_P(Library, GivesPixelsAtEachDepth) {
    for (const Depth depth : {Depth::eight, Depth::sixteen, Depth::half}) {
        const Picture picture = render(gasket(), {.depth = depth});
        EXPECT_EQ(picture.depth(), depth);
        EXPECT_EQ(picture.bytes().size(), 48 * 32 * (depth == Depth::eight ? 4 : 8));
    }
    const Picture picture = render(gasket());
    EXPECT_GT(picture.bytes()[4 * (1 * picture.width() + 9)], 150) << "the gasket's corner";
    EXPECT_EQ(picture.bytes()[4 * (28 * picture.width() + 36)], 0) << "the corner that it leaves empty";
}

TEST_P(Library, HistogramHoldsEverySampleAndItsColour) {
    const Statistics statistics = render(gasket(), {.supersample = 2, .mode = Mode::tiled}).statistics();
    EXPECT_EQ(statistics.mode, Mode::tiled);
    EXPECT_EQ(statistics.iterations, 48 * 32 * 60);
    EXPECT_EQ(statistics.deposits, statistics.iterations);
    EXPECT_EQ(statistics.lost, 0);

    const Histogram histogram = renderer->histogram();
    ASSERT_EQ(histogram.columns(), 48 * histogram.supersample() + 2 * histogram.gutter());
    Histogram::Cell sum;
    for (int row = 0; row < histogram.rows(); ++row) {
        for (int column = 0; column < histogram.columns(); ++column) {
            const auto [count, red, green, blue, density] = histogram.at(column, row);
            sum = {sum.count + count, sum.red + red, sum.green + green, sum.blue + blue, sum.density + density};
        }
    }
    EXPECT_EQ(sum.count, statistics.deposits);
    EXPECT_EQ(sum.density, sum.count);
    EXPECT_NEAR(sum.red / sum.density, 1, 1e-9);
    EXPECT_NEAR(sum.green / sum.density, 128.0 / 255, 1e-9);
    EXPECT_EQ(sum.blue, 0);
    EXPECT_THROW(histogram.at(0, histogram.rows()), Error);
}

TEST_P(Library, CancelsAndThenRendersAgain) {
    const Picture before = render(gasket());
    std::stop_source source;
    const auto cancel = [&](double) { source.request_stop(); };
    EXPECT_FALSE(renderer->render(gasket(), {.quality = 1e9}, cancel, source.get_token()));
    EXPECT_THROW(renderer->histogram(), Error);

    std::vector<double> shares;
    const auto after = renderer->render(gasket(), {}, [&](double share) { shares.push_back(share); });
    EXPECT_TRUE(after && std::ranges::equal(after->bytes(), before.bytes()));
    EXPECT_TRUE(std::ranges::is_sorted(shares) && !shares.empty() && shares.back() == 1);
}

TEST_P(Library, RendersInStripsUnderACap) {
    const Picture whole = render(gasket(), {.width = 300});
    EXPECT_NO_THROW(renderer->histogram());
    const Picture cut = render(gasket(), {.width = 300, .memory = 3 << 20});
    EXPECT_GT(cut.statistics().iterations, whole.statistics().iterations) << "each strip runs every sample";
    EXPECT_EQ(cut.height(), 200);
    EXPECT_TRUE(std::ranges::equal(cut.bytes(), whole.bytes()));
    EXPECT_THROW(renderer->histogram(), Error);
}

TEST_P(Library, GoesOnFromACheckpoint) {
    render(gasket(), {.quality = 10, .checkpoint = folder / "c.kiln"});
    const Picture finer = render(gasket(), {.quality = 25, .checkpoint = folder / "c.kiln"});
    EXPECT_EQ(finer.statistics().iterations, 48 * 32 * 15);
    EXPECT_TRUE(std::ranges::equal(finer.bytes(), render(gasket(), {.quality = 25}).bytes()));
    EXPECT_THROW(render(gasket(), {.seed = 1, .checkpoint = folder / "c.kiln"}), Error);
}

TEST_P(Library, APictureThatTheClockEndedRendersAgainAsItself) {
    const Picture timed = render(gasket(), {.seconds = 0.02});
    timed.save(folder / "a.png");
    EXPECT_TRUE(std::ranges::equal(render(Flame::load(folder / "a.png")).bytes(), timed.bytes()));
}

TEST_P(Library, SavesTheFramesThatTheProgramDoes) {
    const std::string file = folder.write("gasket.flame", test::gasket_xml()), theirs = folder / "program.png";
    const Movie movie({Flame::load(file)}, {.kind = MovieKind::loop, .length = 8, .time_samples = 5}, {.width = 72});
    EXPECT_EQ(std::pair(movie.first_frame(), movie.end_frame()), std::pair(std::int64_t(0), std::int64_t(8)));
    renderer->render(movie, 3).value().save(folder / "library.png"); // NOLINT(bugprone-unchecked-optional-access)
    const std::string command = "'" + (test::program_folder() / "kiln").string() + "' animate '" + file + "' -o '" +
                                theirs + "' --length 8 --time-samples 5 --size 72x48 --frames 3:3 --backend " +
                                std::string(name_of(GetParam()));
    ASSERT_EQ(std::system(command.c_str()), 0);
    EXPECT_TRUE(contents(folder / "library.png") == contents(theirs));
    EXPECT_THROW(Movie({gasket()}, {.kind = MovieKind::loop, .length = -1}), Error);
    EXPECT_THROW(Movie({}, {}), Error);
}

TEST_P(Library, KeepsResultsOnTheDeviceBeyondItsOwnLife) {
    const Picture plain = render(gasket(), {.depth = Depth::sixteen});
    const Picture kept = render(gasket(), {.depth = Depth::sixteen, .on_device = true});
    const Histogram expected = renderer->histogram();
    const DeviceHistogram histogram = renderer->device_histogram();
    renderer.reset();

    std::vector<std::uint64_t> totals(histogram.totals.size() / sizeof(std::uint64_t));
    histogram.totals.copy_to(totals.data());
    EXPECT_TRUE(std::ranges::equal(totals, expected.totals));
    EXPECT_TRUE(kept.encoded(".png") == plain.encoded(".png"));
    ASSERT_EQ(kept.gpu().has_value(), GetParam() == Backend::cuda);
    EXPECT_THROW(plain.device_bytes(), Error);
    if (!kept.gpu()) return;
    std::vector<std::uint8_t> bytes(kept.device_bytes().size());
    kept.device_bytes().copy_to(bytes.data());
    EXPECT_TRUE(std::ranges::equal(bytes, plain.bytes()));
}

TEST_P(Library, RendersManyFlamesAsItDoesEach) {
    std::vector<Flame> flames(60, gasket());
    for (std::size_t index = 0; index < flames.size(); ++index) {
        editing::set_variation_weight(flames[index].first_layer().xforms[0], "julian", double(index) / 60,
                                      SourceApp::flam3);
        flames[index].camera.width += int(index);
    }
    flames[5].first_layer().xforms.clear();
    EXPECT_THROW(renderer->render_many(flames), Error);
    std::vector<std::size_t> failed;
    const auto pictures = renderer->render_many(flames, {.seed = 2}, {}, {},
                                                [&](std::size_t index, const auto&) { failed.push_back(index); });
    EXPECT_EQ(failed, std::vector<std::size_t>{5});
    for (std::size_t index = 0; index < flames.size(); ++index) {
        const std::string expected = index == 5 ? "" : render(flames[index], {.seed = 2}).encoded(".png");
        const auto& picture = pictures.at(index);
        EXPECT_TRUE((picture ? picture->encoded(".png") : "") == expected) << index;
    }
}

TEST(LibraryPacks, SaveOnlyOverTheirOwnUnchangedFile) {
    const test::ScratchFolder folder;
    const std::string text = "<!-- mine -->" + test::gasket_xml(R"(name="a")") + test::gasket_xml(R"(name="b")");
    Pack pack = Pack::open(folder.write("pack.flame", text));
    Flame flame = pack.flames[pack.find("B")].read();
    flame.info.name = "c";
    pack.flames[1] = pack.flames[1].with(flame);
    EXPECT_THROW(pack.save(folder.write("other.flame", "precious")), WouldReplace);
    pack.save();
    EXPECT_EQ(contents(folder / "pack.flame"),
              "<!-- mine -->" + test::gasket_xml(R"(name="a")") + test::gasket_xml(R"(name="c")"));
    EXPECT_EQ(contents(folder / "pack.flame~"), text);

    folder.write("pack.flame", text);
    EXPECT_THROW(pack.save(), WouldReplace);
    pack.flames.emplace_back(breeding::random_flame(1, {.tries = 1}).flame);
    pack.save({}, true);
    EXPECT_EQ(Flame::names_in(folder / "pack.flame").size(), 3U);
}

TEST_P(Library, NamesWhatIsWrong) {
    const std::string pack = folder.write("pack.flame", test::gasket_xml("name=\"good\"") +
                                                            test::gasket_xml("name=\"odd\"", "no_such_thing=\"1\""));
    EXPECT_EQ(Flame::names_in(pack), (std::vector<std::string>{"good", "odd"}));
    EXPECT_EQ(error_from([&] { Flame::load(pack, 2); }),
              pack + ": there is no flame 2: the file has 2, counted from 0");
    EXPECT_THROW(Flame::load(folder / "absent.flame"), Error);
    EXPECT_THROW(Flame::parse("no flame"), Error);

    const Flame odd = Flame::load(pack, 1);
    EXPECT_EQ(Flame::parse(odd.xml()).name(), "odd");
    EXPECT_TRUE(error_from([&] { render(odd); }).starts_with(pack + ":5: Kiln does not support no_such_thing"));
    EXPECT_EQ(render(odd, {.ignore_unknown = true}).warnings().size(), 1);

    EXPECT_EQ(error_from([&] { render(gasket(), {.width = -1}); }), "width must be 0 or more, got -1");
    EXPECT_THROW(render(gasket(), {.quality = NAN}), Error);
    EXPECT_THROW(render(gasket(), {.width = 2'000'000'000}), Error);
    EXPECT_THROW(render(gasket()).save(folder / "picture.gif"), Error);
}

} // namespace
} // namespace kiln
