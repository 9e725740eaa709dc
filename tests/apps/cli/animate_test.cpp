#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "image/format.hpp"
#include "program.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <csignal>
#include <cstdio>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

class Animate : public KilnProgram {
protected:
    Animate() {
        folder.write("keys.flame",
                     gasket_xml(R"(time="-1")") + gasket_xml(R"(time="3" rotate="40")", R"(swirl="0.2")"));
    }

    static bool installed(const std::string& name) {
        return std::system(("command -v " + name + " >/dev/null").c_str()) == 0;
    }

    const std::string quick = " --quality 5 --time-samples 4 --threads 2";
};

TEST_F(Animate, NumbersKeyframesByTimeAndCarriesEachFlame) {
    succeed("animate keys.flame -o 'new/100%%-%03d.png' --stats stats.json --size 24x16" + quick);
    EXPECT_EQ(files_in("new"), (Names{"100%--01.png", "100%-000.png", "100%-001.png", "100%-002.png"}));
    const Flame half_way = FlameFile::open(folder / "new/100%-001.png").flame(0);
    EXPECT_EQ(half_way.camera.rotate, 20);
    EXPECT_EQ(half_way.camera.scale, 15);
    const auto stats = json("stats.json");
    EXPECT_EQ(stats["frames"], 4);
    EXPECT_EQ(stats["iterations"], 4 * 24 * 16 * 5);
    EXPECT_EQ(stats["lost"], 0);
    EXPECT_DOUBLE_EQ(stats["frames_per_second"], 4 / double(stats["seconds"]["total"]));
}

TEST_F(Animate, CountsTheFramesOfLoopsAndSequences) {
    succeed("animate gasket.flame -o loop --length 3" + quick);
    EXPECT_EQ(files_in("loop"), (Names{"00000.png", "00001.png", "00002.png"}));
    succeed("animate keys.flame --sequence --length 2 --loops 2 --stagger 1 -o all/%d.jpg" + quick);
    EXPECT_EQ(files_in("all").size(), 10U);
}

TEST_F(Animate, RangesShardsAndRanksGiveTheFramesOfOneRun) {
    const std::string loop = "animate gasket.flame --length 5" + quick;
    succeed(loop + " -o whole/%d.png");
    succeed(loop + " -o parts/%d.png --frames :3 --shard 1/2");
    EXPECT_EQ(files_in("parts"), (Names{"1.png", "3.png"}));
    succeed(loop + " -o parts/%d.png --frames :3 --shard 0/2");
    succeed(loop + " -o parts/4.png --frames 4:");
    for (const std::string& name : files_in("whole"))
        EXPECT_TRUE(text("parts/" + name) == text("whole/" + name)) << name;

    if (shell("mpirun --version 2>&1 | grep -q 'Open MPI'") != 0 || !fs::exists(program_folder() / "kiln-mpi.so"))
        GTEST_SKIP() << "Open MPI is not installed";
    ASSERT_EQ(
        shell(fmt::format("mpirun --allow-run-as-root --oversubscribe -n 2 '{}' {} -o ranks/%d.png --stats ranks.json",
                          program.string(), loop)),
        0);
    for (const std::string& name : files_in("whole"))
        EXPECT_TRUE(text("ranks/" + name) == text("whole/" + name)) << name;
    EXPECT_EQ(json("ranks.json")["frames"], 5);
}

TEST_F(Animate, BlurredFramesAndVideosAreTheSameInStrips) {
    const std::string keys = "animate keys.flame --size 200x300 --frames 0:1 --quality 1 --time-samples 4 --threads 2";
    for (const std::string name : {"%d.png", "clip.mp4"}) {
        if (name == "clip.mp4" && !installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
        succeed(fmt::format("{} -o whole/{}", keys, name));
        succeed(fmt::format("{} -o cut/{} --memory 4M --stats stats.json", keys, name));
        EXPECT_GE(json("stats.json")["strips"], 4);
        for (const std::string& file : files_in("whole"))
            EXPECT_TRUE(text("cut/" + file) == text("whole/" + file)) << file;
    }
    EXPECT_EQ(files_in("cut").size(), 3U);
}

TEST_F(Animate, SkipsOnlyWholePictures) {
    for (const std::string ending : {".png", ".jpg", ".ppm", ".exr", ".bmp", ".tga"}) {
        if (!writes_bmp_and_tga() && (ending == ".bmp" || ending == ".tga")) continue;
        const std::string loop =
            fmt::format("animate gasket.flame --length 4 --skip-existing --stats stats.json -o %d{}{}", ending, quick);
        succeed(loop);
        const std::string cut = text("1" + ending);
        folder.write("1" + ending, cut.substr(0, cut.size() - 1));
        folder.write("2" + ending, "");
        succeed(loop);
        EXPECT_EQ(json("stats.json")["frames"], 2) << ending;
        EXPECT_EQ(json("stats.json")["skipped"], 2) << ending;
        EXPECT_TRUE(text("1" + ending) == cut) << ending;
    }
    std::string holed = text("3.png");
    folder.write("3.png", holed.replace(holed.size() - 80, 40, 40, '\0'));
    EXPECT_TRUE(
        has(succeed("animate gasket.flame --length 4 --skip-existing -o %d.png" + quick).err, "wrote 1 frame "));
}

TEST_F(Animate, NeverMixesTheFramesOfTwoAnimations) {
    folder.write("other.flame", gasket_xml("", R"(swirl="0.3")"));
    for (const std::string ending : {".png", ".jpg"}) {
        const std::string out = fmt::format("{} --skip-existing --length 3 -o %d{} ", quick, ending);
        succeed("animate gasket.flame --frames :1" + out);
        for (const char* other : {"other.flame", "gasket.flame --size 24x16", "gasket.flame --seed 1"})
            expect_failure(fmt::format("animate {}{}", other, out), 1, "it shows another flame, size or setting");
        EXPECT_FALSE(fs::exists(folder / ("2" + ending)));
        EXPECT_TRUE(has(succeed("animate other.flame --force" + out).err, "wrote 3 frames"));
    }
    const std::string shorter = "animate other.flame --length 2 -o %d.png" + quick, first = text("1.png");
    expect_failure(shorter, 1, "2.png is left from another animation");
    EXPECT_TRUE(text("1.png") == first);
    EXPECT_TRUE(has(succeed(shorter + " --force").err, "warning: 2.png is left"));
}

TEST_F(Animate, PlaysAFractoriumPackAsASequenceAtItsOwnPace) {
    const std::string settings = R"(version="EMBER-LNX-24.24.12.1" seconds_per_rotation="1" blend_seconds="0.5" )";
    folder.write("pack.flame",
                 gasket_xml(settings + R"(name="a" time="0")") + gasket_xml(settings + R"(name="b" time="1")"));
    EXPECT_TRUE(has(succeed("animate pack.flame -o all --fps 2" + quick).err, "playing them as a sequence"));
    EXPECT_EQ(files_in("all").size(), 5U);
    succeed("animate pack.flame -o keys --keyframes" + quick);
    EXPECT_EQ(files_in("keys").size(), 1U);
}

TEST_F(Animate, SaysOnceThatItTakesDoublePrecision) {
    folder.write("deep.flame", gasket_xml(R"(scale="3e9")"));
    const std::string said = succeed("animate deep.flame --length 3 -o out" + quick).err;
    ASSERT_TRUE(has(said, "double precision"));
    EXPECT_EQ(said.find("double precision"), said.rfind("double precision"));
}

TEST_F(Animate, ExplainsMistakesAndWritesNothing) {
    folder.write("pack.flame", gasket_xml() + gasket_xml());
    folder.write("odd.flame", gasket_xml() + gasket_xml(R"(time="9")", R"(no_such_thing="1")"));
    const Names before = files_in("");
    expect_failure("animate pack.flame -o out", 1, "pack.flame:4: these are not keyframes");
    expect_failure("animate odd.flame -o out", 1, "odd.flame:5: Kiln does not support no_such_thing");
    expect_failure("animate keys.flame -o out --frames 0:9", 1, "whose frames are -1:2");
    expect_failure("animate keys.flame -o out.png", 2, "frame's number");
    expect_failure("animate keys.flame -o %s.png", 2, "write %% for a per cent sign");
    expect_failure("animate keys.flame -o %d.txt", 2, "--output must be");
    expect_failure("animate keys.flame -o out --length 9", 2, "--length needs");
    expect_failure("animate keys.flame -o out --fps 24", 2, "--fps is for a video");
    expect_failure("animate keys.flame -o out.mp4 --shard 0/2", 2, "--shard is for pictures");
    for (const std::string option :
         {"--frames 3", "--frames 2:1", "--frames a:", "--shard 2/2", "--shard 0/0", "--stagger 2"})
        expect_failure("animate keys.flame -o out " + option, 2, option.substr(0, option.find(' ')) + " must be");
    EXPECT_EQ(files_in(""), before);
}

TEST_F(Animate, AVideoHasTheFramesColoursWhateverItsNameAndSize) {
    if (!installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    folder.write("green.flame", gasket_xml(R"(background="0.1 0.8 0.3")"));
    for (const std::string name : {"-i a:b $HOME %d.mp4", "clip.webm"}) {
        succeed(fmt::format("animate green.flame '--output={}' --length 3 --size 97x33 --fps 12.5{}", name, quick));
        fs::rename(folder / name, folder / "clip");
        ASSERT_EQ(shell("ffprobe -v error -count_frames -show_streams -of json clip >probe.json"), 0);
        const auto stream = json("probe.json")["streams"][0];
        EXPECT_EQ(stream["width"], 98);
        EXPECT_EQ(stream["height"], 34);
        EXPECT_EQ(stream["nb_read_frames"], "3");
        EXPECT_EQ(stream["r_frame_rate"], "25/2");
        EXPECT_EQ(stream["color_space"], "bt709");
        EXPECT_EQ(stream["color_primaries"], "bt709");
        EXPECT_EQ(stream["color_transfer"], "iec61966-2-1");
        EXPECT_EQ(stream["pix_fmt"], "yuv420p");
        ASSERT_EQ(shell("ffmpeg -v error -y -i clip -frames:v 1 -sws_flags accurate_rnd+full_chroma_int first.png"), 0);
        const std::vector<u8> pixels = read_png(folder / "first.png").rgba;
        for (const auto& [channel, level] : {std::pair(0, 25), {1, 204}, {2, 77}})
            EXPECT_NEAR(pixels[pixels.size() - 4 + channel], level, 3) << name;
    }
}

TEST_F(Animate, AGifAndAWebpLoopForEverAtTheFlamesLengthAndRate) {
    if (!installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    folder.write("own.flame", gasket_xml(R"(background="0.1 0.8 0.3" kiln_loop_frames="3" kiln_fps="20")"));
    for (const std::string output : {"loop.gif", "loop.gif", "loop.webp", "frames"})
        succeed("animate own.flame --size 47x33 -o " + output + quick);

    using namespace std::string_literals;
    EXPECT_TRUE(has(text("loop.gif"), "NETSCAPE2.0\3\1\0\0"s));
    ASSERT_EQ(shell("ffprobe -v error -count_frames -show_streams -of json loop.gif >probe.json"), 0);
    EXPECT_EQ(json("probe.json")["streams"][0]["nb_read_frames"], "3");
    EXPECT_EQ(json("probe.json")["streams"][0]["r_frame_rate"], "20/1");
    ASSERT_EQ(shell("ffmpeg -v error -i loop.gif -start_number 0 %d.png"), 0);
    const std::vector<u8> shown = read_png(folder / "2.png").rgba,
                          rendered = read_png(folder / "frames/00002.png").rgba;
    ASSERT_EQ(shown.size(), rendered.size());
    for (std::size_t at = 0; at < shown.size(); ++at) ASSERT_NEAR(shown[at], rendered[at], 4) << at;

    // Older versions of ffmpeg cannot read an animated WebP, so the test looks at its chunks.
    const std::string webp = text("loop.webp");
    EXPECT_EQ(webp.substr(webp.find("ANIM") + 12, 2), "\0\0"s);
    std::vector<int> milliseconds;
    for (auto at = webp.find("ANMF"); at != std::string::npos; at = webp.find("ANMF", at + 1))
        milliseconds.push_back(webp.at(at + 20));
    EXPECT_EQ(milliseconds, (std::vector{50, 50, 50}));
    expect_failure("animate own.flame -o loop.gif --crf 3", 2, "does not apply to a GIF");
}

TEST_F(Animate, AMissingOrFailingFfmpegIsAnErrorAndLosesNothing) {
    folder.write("clip.mp4", "precious");
    fs::create_directory(folder / "bin");
    const auto failure = [&](const std::string& size) {
        const int status = shell(fmt::format(
            "PATH=bin '{}' animate gasket.flame -o clip.mp4 --length 2 --size {} --quality 0.01 --time-samples 1 2>err",
            program.string(), size));
        EXPECT_EQ(status, 1);
        return text("err");
    };
    EXPECT_TRUE(has(failure("8x8"), "cannot write clip.mp4: video needs the program ffmpeg"));
    fs::permissions(folder.write("bin/ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 3\n"), fs::perms::owner_all);
    for (const char* size : {"8x8", "400x400"})
        EXPECT_TRUE(has(failure(size), "ffmpeg failed with status 3: Unknown encoder"));
    folder.write("bin/ffmpeg", "#!/bin/sh\n");
    EXPECT_TRUE(has(failure("8x8"), "ffmpeg ended without making the whole video"));
    EXPECT_EQ(text("clip.mp4"), "precious");
    EXPECT_EQ(files_in(""), (Names{"bin", "clip.mp4", "err", "gasket.flame", "keys.flame"}));
}

TEST_F(Animate, AnFfmpegWithoutLibx264StillMakesAVideo) {
    if (!installed("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    fs::create_directory(folder / "bin");
    const std::string hides_encoders = "#!/bin/sh\nPATH=${PATH#bin:}\n"
                                       "[ \"$2\" = -encoders ] || exec ffmpeg \"$@\"\n"
                                       "ffmpeg \"$@\" | grep -v -e 264 -e vpx\n";
    fs::permissions(folder.write("bin/ffmpeg", hides_encoders), fs::perms::owner_all);
    const auto animate = [&](const char* name) {
        return shell(fmt::format("PATH=bin:$PATH '{}' animate gasket.flame --length 2 -o {}{} 2>err", program.string(),
                                 name, quick));
    };
    EXPECT_EQ(animate("clip.mp4"), 0);
    EXPECT_TRUE(has(text("err"), "lacks libx264, so the video is encoded with mpeg4"));
    EXPECT_TRUE(has(text("clip.mp4"), "mp4v"));
    EXPECT_EQ(animate("clip.webm"), 1);
    EXPECT_TRUE(has(text("err"), "built without the encoder libvpx-vp9"));
}

TEST_F(Animate, OneCtrlCEndsItWhileFfmpegStalls) {
    fs::create_directory(folder / "bin");
    const std::string stalls =
        "#!/bin/sh\n[ \"$2\" = -encoders ] && exit\nsleep 0.3\nkill -INT $PPID\nexec sleep 100\n";
    fs::permissions(folder.write("bin/ffmpeg", stalls), fs::perms::owner_all);
    // Small frames all fit in the pipe, so that the wait comes at the end; large ones wait to be sent.
    for (const char* size : {"8x8", "400x400"}) {
        const Stopwatch stopwatch;
        shell(
            fmt::format("PATH=bin:$PATH exec '{}' animate gasket.flame -o clip.mp4 --length 3 --size {} --quality 0.01 "
                        "--time-samples 1 2>err",
                        program.string(), size));
        EXPECT_LT(stopwatch.seconds(), 50) << size;
        EXPECT_TRUE(has(text("err"), "kiln: interrupted"));
        EXPECT_EQ(files_in(""), (Names{"bin", "err", "gasket.flame", "keys.flame"}));
    }
}

TEST_F(Animate, CtrlCLeavesOnlyWholeFrames) {
    std::FILE* output =
        popen(("echo $$; " + command("animate gasket.flame --length 1000000 -o out 2>&1" + quick)).c_str(), "r");
    int process = 0;
    ASSERT_EQ(std::fscanf(output, "%d", &process), 1);
    for (int wait = 0; wait < 6000 && !fs::exists(folder / "out/00003.png"); ++wait) usleep(10'000);
    kill(process, SIGINT);
    while (std::fgetc(output) != EOF) {
    }
    const int status = pclose(output);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
    ASSERT_GE(files_in("out").size(), 4U);
    for (const std::string& name : files_in("out")) {
        EXPECT_TRUE(name.ends_with(".png")) << name;
        EXPECT_EQ(read_png(folder / "out" / name).width, 48);
    }
}

} // namespace
} // namespace kiln::test
