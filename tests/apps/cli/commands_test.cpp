#include "apps/cli/program.hpp"
#include "backends/cuda/gpu.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "util/error.hpp"
#include "util/platform/real_flam3.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;
using Render = KilnProgram;
using Usage = KilnProgram;
using Info = KilnProgram;
using Compare = KilnProgram;
using Bench = KilnProgram;
using View = KilnProgram;

std::string named(const std::string& name, const std::string& first_xform = "") {
    return gasket_xml("name=\"" + name + '"', first_xform);
}

TEST_F(Render, DrawsTheFlameAndCountsItsSamples) {
    const Outcome outcome = succeed("render gasket.flame -o out.png --stats stats.json --threads 3");
    const Image image = read_png(folder / "out.png");
    ASSERT_EQ(std::pair(image.width, image.height), std::pair(48, 32));
    const auto red_at = [&](int x, int y) { return image.rgba[4 * (y * 48 + x)]; };
    EXPECT_GT(red_at(9, 1), 150) << "the gasket's corner";
    EXPECT_EQ(red_at(36, 28), 0) << "the corner that it leaves empty";

    const std::string no_gpu = cuda::why_no_gpu();
    EXPECT_EQ(outcome.err.starts_with("kiln: " + no_gpu + "; rendering on 3 CPU threads\n"), !no_gpu.empty());
    const auto stats = json("stats.json");
    EXPECT_EQ(stats.at("backend"), no_gpu.empty() ? "cuda" : "cpu");
    EXPECT_NE(stats.at("device"), "");
    EXPECT_TRUE(stats.at("mode") == "packed" || stats.at("mode") == "tiled");
    EXPECT_EQ(stats.at("iterations"), 48 * 32 * 60);
    EXPECT_EQ(stats.at("deposits"), 48 * 32 * 60);
    EXPECT_EQ(stats.at("lost"), 0);
    const auto& seconds = stats.at("seconds");
    double parts = seconds.at("compile");
    EXPECT_TRUE(no_gpu.empty() || parts == 0) << "the CPU compiles nothing, yet it took " << parts;
    for (const char* part : {"iterate", "filter", "encode"}) {
        EXPECT_GT(seconds.at(part), 0) << part;
        parts += double(seconds.at(part));
    }
    EXPECT_LT(parts, seconds.at("total")) << "one picture's stages follow each other";
}

TEST_F(Render, ThePictureCarriesTheFlameAsRendered) {
    succeed("render gasket.flame -o a.png --size 96x20 --quality 7 --supersample 2 --randomness box-muller --seed 010");
    const Flame flame = FlameFile::open(folder / "a.png").flame(0);
    EXPECT_EQ(std::tuple(flame.camera.width, flame.camera.height, flame.camera.scale, flame.sampling.quality,
                         flame.sampling.supersample, flame.sampling.randomness),
              std::tuple(96, 20, 60, 7, 2, Randomness::box_muller));
    succeed("render a.png -o b.png --seed 10");
    EXPECT_EQ(text("a.png"), text("b.png"));
}

TEST_F(Render, OnlyOptionsAboutThePictureChangeIt) {
    const auto picture = [&](const std::string& options) {
        succeed("render gasket.flame -o out.png --backend cpu " + options);
        return read_png(folder / "out.png").rgba;
    };
    const auto plain = picture("");
    for (const char* options : {"--mode packed --threads 1", "--mode tiled --threads 5", "--box-muller-rounds 2",
                                "--kernel general", "--look flam3", "--flame 0"})
        EXPECT_TRUE(picture(options) == plain) << options;
    for (const char* options : {"--seed 1", "--jitter 1", "--look apophysis", "--look fractorium", "--transparent"})
        EXPECT_FALSE(picture(options) == plain) << options;

    folder.write("gasket.flame", gasket_xml(R"(version="Apophysis 7x")"));
    EXPECT_TRUE(picture("") == picture("--look apophysis"));
    EXPECT_TRUE(picture("--look flam3") == plain);
}

TEST_F(Render, BadInputIsNamedAndLeavesTheOutputAlone) {
    folder.write("out.png", "precious");
    const auto refused = [&](const std::string& xml, const std::string& options, const std::string& message) {
        folder.write("bad.flame", xml);
        expect_failure("render bad.flame -o out.png " + options, 1, message);
        EXPECT_EQ(text("out.png"), "precious");
    };
    refused("", "", "bad.flame");
    refused(gasket_xml().substr(0, 100), "", "bad.flame:");
    refused(gasket_xml("", R"(color="nan")"), "", "bad.flame:2: color");
    refused("\n<flame/>", "", "bad.flame:2: the flame has no xforms");
    refused(R"(<flame><xform weight="0" linear="1"/></flame>)", "", "bad.flame:1: every xform has weight 0");
    refused(named("a", R"(no_such_thing="1")"), "", "bad.flame:2: Kiln does not support no_such_thing");
    refused(named("a"), "--flame b", "bad.flame");
    refused(named("a"), "--size 20000x20000 --supersample 16 --memory 1G", "does not fit in memory");
    refused(named("a"), "--size 100000x10", "past the limit");
    refused(gasket_xml(R"(filter="0.1" filter_shape="box")"), "--supersample 2", "bad.flame:1: filter is 0.1");
    expect_failure("render absent.flame -o out.png", 1, "absent.flame");
    EXPECT_EQ(files_in(""), (Names{"bad.flame", "gasket.flame", "out.png"}));
}

TEST_F(Render, OutputsAreCheckedBeforeAnEndlessRender) {
    const std::string endless = "render gasket.flame --quality 1e10 ";
    expect_failure(endless + "-o absent/out.png", 1, "absent/out.png");
    expect_failure(endless + "-o out.gif", 1, "must end in .png");
    expect_failure(endless + "-o out.png --stats absent/stats.json", 1, "absent/stats.json");
    expect_failure(endless + "-o out.png --stats ./gasket.flame", 1, "would replace gasket.flame");
    expect_failure(endless + "-o out.png --stats out.png", 1, "would replace out.png");
    EXPECT_EQ(files_in(""), Names{"gasket.flame"});
}

TEST_F(Render, CudaWithoutAGpuIsAnError) {
    if (cuda::why_no_gpu().empty()) GTEST_SKIP() << "there is a GPU";
    expect_failure("render gasket.flame -o out.png --backend cuda", 1, cuda::why_no_gpu());
    EXPECT_EQ(files_in(""), Names{"gasket.flame"});
}

TEST_F(Render, WarnsOfWhatItIgnoresAndOfPreviewSettings) {
    folder.write("odd.flame", gasket_xml(R"(quality="5")", R"(no_such_thing="1")"));
    const std::string warnings = succeed("render odd.flame -o out.jpg --ignore-unknown").err;
    for (const char* part : {"odd.flame:2: ignoring no_such_thing", "try --size", "try --quality"})
        EXPECT_TRUE(has(warnings, part));
    EXPECT_TRUE(text("out.jpg").starts_with("\xff\xd8"));
    EXPECT_EQ(succeed("render gasket.flame -o out.png --size 9x9 --quality 1 --backend cpu").err, "");
}

TEST_F(Render, AllFlamesGoToSafeDistinctFilesDespiteABadOne) {
    folder.write("pack.flame",
                 named("one") + named("bad", R"(no_such_thing="1")") + named("ONE") + gasket_xml() + named("../up"));
    const std::string up = safe_file_name("../up");
    expect_failure("render pack.flame --flame all -o new/folder --stats stats.json", 1, "wrote 4 of 5 pictures");
    EXPECT_EQ(files_in("new/folder"), (Names{"one.png", "ONE-2.png", "pack-3.png", up + ".png"}));
    EXPECT_EQ(files_in("new"), Names{"folder"});
    EXPECT_EQ(json("stats.json").at("iterations"), 4 * 48 * 32 * 60);
    EXPECT_EQ(json("stats.json").at("pictures").at(1).at("index"), 2);

    succeed("render pack.flame --flame ONE -o single.png");
    EXPECT_EQ(text("single.png"), text("new/folder/ONE-2.png"));
    succeed("render pack.flame --flame all -o new/x.jpg --ignore-unknown");
    EXPECT_EQ(files_in("new"),
              (Names{"folder", "x-one.jpg", "x-bad.jpg", "x-ONE-2.jpg", "x-pack-3.jpg", "x-" + up + ".jpg"}));
    EXPECT_TRUE(has(succeed("render pack.flame -o single.png").err, "holds 5 flames"));
}

TEST_F(Render, ShowsTimeLeftAndStopsOnCtrlC) {
    folder.write("out.png", "precious");
    FILE* output = popen(("echo $$; " + command("render gasket.flame -o out.png --quality 1e10 2>&1")).c_str(), "r");
    ASSERT_NE(output, nullptr);
    std::array<char, 1000> line{};
    const auto next_line = [&] { return std::string(std::fgets(line.data(), line.size(), output) ? line.data() : ""); };
    const int process = std::stoi(next_line());
    std::string progress;
    do progress = next_line();
    while (progress.starts_with("kiln: "));
    EXPECT_TRUE(progress.starts_with("rendering: ") && progress.ends_with(" left\n")) << progress;

    kill(process, SIGINT);
    EXPECT_EQ(next_line(), "\n");
    EXPECT_EQ(next_line(), "kiln: interrupted\n");
    if (!next_line().empty()) kill(process, SIGKILL);
    const int status = pclose(output);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
    EXPECT_EQ(text("out.png"), "precious");
    EXPECT_EQ(files_in(""), (Names{"gasket.flame", "out.png"}));
}

TEST_F(Usage, MistakesExitWithTwo) {
    EXPECT_TRUE(succeed("--version").out.starts_with("kiln "));
    EXPECT_TRUE(has(succeed("render --help").out, "--supersample"));
    expect_failure("", 2, "render");
    expect_failure("paint", 2, "paint");
    expect_failure("render gasket.flame", 2, "--output");
    expect_failure("info", 2, "FILE");
    for (const std::string option : {"--size 0x5", "--size 100", "--size 9x9x9", "--quality nan", "--quality 1,5",
                                     "--quality 0", "--seed -1", "--threads 1.5", "--mode fast", "--jitter inf"})
        expect_failure("render gasket.flame -o out.png " + option, 2, option.substr(0, option.find(' ')) + " must be");
}

TEST_F(Info, ListsFlamesAndWhatWouldNotBeHonoured) {
    folder.write("pack.flame", named("good") + named("odd", R"(no_such_thing="1")") + "<flame name=\"empty\"/>");
    const std::string listing = succeed("info pack.flame").out;
    for (const char* part :
         {"pack.flame: 3 flames\n0: good\n    48x32, quality 60, supersample 1, 3 xforms, look flam3",
          "variations: linear", "not supported: no_such_thing (line 5)",
          "cannot be rendered: pack.flame:7: the flame has no xforms"})
        EXPECT_TRUE(has(listing, part));

    const Outcome mixed = kiln("info absent.flame gasket.flame");
    EXPECT_EQ(mixed.status, 1);
    EXPECT_TRUE(has(mixed.out, "gasket.flame: 1 flame"));

    const std::string names = succeed("info --variations").out;
    for (const VariationType& type : variation_types())
        EXPECT_TRUE(has(lower_case("\n" + names), lower_case(fmt::format("\n{}\n", type.name)))) << type.name;
    EXPECT_EQ(names.find("\nsplits\n"), names.rfind("\nsplits\n"));
    EXPECT_TRUE(has(succeed("info --parameters Splits").out, "splits in files of JWildfire\n    splits_x = 0.4\n"));
}

TEST_F(Info, ReadsEveryCorpusFile) {
    if (!shared_folder()) GTEST_SKIP() << "KILN_SHARED is not set";
    const std::string listing = succeed(fmt::format("info '{}'/corpus/*/*.flam[e3]", shared_folder()->string())).out;
    EXPECT_TRUE(has(listing, "look fractorium"));
}

TEST_F(Compare, CountsLossesAgainstTheExactHistogram) {
    EXPECT_TRUE(
        has(succeed("compare gasket.flame --quality 400 --threads 4 --runs 2 --json c.json -o maps").out, "racy"));
    const auto modes = json("c.json").at("modes");
    ASSERT_EQ(modes.size(), 5U);
    EXPECT_EQ(files_in("maps").size(), 10U);
    for (const auto& result : modes) {
        const std::string mode = result.at("mode");
        SCOPED_TRACE(mode);
        EXPECT_EQ(result.at("deposits"), 48 * 32 * 400);
        EXPECT_GT(result.at("iterations_per_second").at("lowest"), 0);
        const u64 lost = result.at("lost");
        EXPECT_DOUBLE_EQ(result.at("lost_share"), double(lost) / (48 * 32 * 400));
        const Image map = read_png(folder / ("maps/" + mode + "-loss.png"));
        EXPECT_EQ(std::ranges::count(map.rgba, 0) == 3 * 48 * 32, lost == 0) << "the map is black unless there is loss";
        EXPECT_TRUE(mode == "racy" || lost == 0);
        if (mode == "racy" || mode == "atomic") continue;
        EXPECT_EQ(result.at("exact_histogram"), true);
        EXPECT_EQ(result.at("picture_error").at("rms"), 0);
    }
}

TEST_F(Bench, TimesATableByModeAndSizeAtEqualIterations) {
    folder.write("pack.flame", gasket_xml(R"(zoom="1")") + gasket_xml("", R"(chaos="0 1 1")"));
    folder.write("table.tsv", "\xef\xbb\xbfname\tindex\tfile\r\nzoomed\t0\tpack.flame\r\n\r\n");
    const Outcome outcome = succeed(
        "bench --size 20x10,30x10 --mode packed,auto table.tsv pack.flame:1 --quality 9 --runs 1 --json b.json");
    EXPECT_TRUE(has(outcome.out, "geometric mean"));
    const auto results = json("b.json").at("results"), means = json("b.json").at("geometric_means");
    ASSERT_EQ(results.size(), 8U);
    ASSERT_EQ(means.size(), 4U);
    for (const auto& result : results) {
        EXPECT_EQ(result.at("iterations"), int(result.at("width")) * 10 * 9);
        EXPECT_EQ(result.at("lost"), 0);
        EXPECT_GT(result.at("no_write_iterations_per_second"), 0);
    }
    EXPECT_EQ(results[0].at("flame"), "zoomed");
    EXPECT_EQ(results[1].at("flame"), "pack:1");
    const auto rate = [&](int index) { return double(results[index].at("iterations_per_second").at("median")); };
    EXPECT_NEAR(double(means[0].at("iterations_per_second")) / std::sqrt(rate(0) * rate(1)), 1, 1e-9);
    EXPECT_NEAR(double(means[0].at("without_xaos")) / rate(0), 1, 1e-9);

    folder.write("table.tsv", "name,file\nzoomed,pack.flame\n");
    expect_failure("bench table.tsv", 1, "table.tsv:2:");
}

TEST_F(Bench, ReportsNoiseAndWholeCommands) {
    succeed("bench gasket.flame --size 20x10 --quality 1 --runs 1 --noise --whole-command --json b.json");
    const auto report = json("b.json");
    EXPECT_GT(report.at("noise").at(0).at("reference_error"), 0);
    const auto& times = report.at("commands").at(0);
    EXPECT_GT(times.at("kiln_seconds"), 0);
    EXPECT_EQ(times.at("flam3_seconds").is_number(), find_real_flam3("flam3-render").has_value());
}

TEST_F(View, StartsTheViewerBesideTheProgramOrSaysWhyNot) {
    fs::copy_file(program, folder / "kiln");
    program = folder / "kiln";
    expect_failure("view", 1, "the viewer is not installed");
    expect_failure("view", 1, "libglfw3-dev libimgui-dev");
    const auto install = [&](const std::string& script) {
        fs::permissions(folder.write("kiln-view", "#!/bin/sh\n" + script), fs::perms::owner_all);
    };
    install("echo 'libglfw.so.3: cannot open shared object file' >&2; exit 127");
    expect_failure("view", 127, "libglfw.so.3");
    install(R"(printf '[%s]' "$@")");
    EXPECT_EQ(succeed("view 'a b.flame' --flame 2").out, "[a b.flame][--flame][2]");
}

} // namespace
} // namespace kiln::test
