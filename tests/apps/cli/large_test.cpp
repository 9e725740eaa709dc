#include "apps/cli/program.hpp"
#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "image/format.hpp"
#include "render/checkpoint/file.hpp"

#include <spawn.h>
#include <sys/file.h>

#include <csignal>
#include <thread>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

class Large : public KilnProgram {
protected:
    /// The shell runs `before`, and then becomes `launcher` or the program.
    pid_t start(const std::string& arguments, const std::string& before = "", const std::string& launcher = "") const {
        fs::remove(logs_ / "err");
        std::string line = before + command(arguments) + fmt::format(" 2>'{}'", (logs_ / "err").string());
        line.insert(line.find(" exec ") + 6, launcher);
        std::array<const char*, 4> words{"sh", "-c", line.c_str(), nullptr};
        // Whoever runs the tests may have these ignored, and the program would then leave them so.
        for (const int number : {SIGHUP, SIGPIPE}) std::signal(number, SIG_DFL);
        pid_t process = 0;
        if (posix_spawnp(&process, "sh", nullptr, nullptr, const_cast<char**>(words.data()), environ) != 0)
            throw make_error("cannot start a shell");
        return process;
    }

    /// A signal gives 128 and its number.
    Outcome finish(pid_t process) const {
        int status = 0;
        waitpid(process, &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), "", text(logs_ / "err")};
    }

    static bool await(const std::function<bool()>& condition) {
        for (int tries = 0; tries < 60'000; ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            if (condition()) return true;
        return false;
    }

    std::string text_so_far() const { return fs::exists(logs_ / "err") ? text(logs_ / "err") : ""; }
    bool exists(const std::string& name) const { return fs::exists(folder / name); }
    /// The size of the temporary file that the process is writing, which may have no name.
    std::optional<u64> temporary_bytes(pid_t process) const {
        std::error_code gone;
        for (fs::directory_iterator open(fmt::format("/proc/{}/fd", process), gone); open != fs::directory_iterator();
             open.increment(gone)) {
            const fs::path file = fs::read_symlink(open->path(), gone);
            const std::string name = file.filename();
            if (file.parent_path() != fs::canonical(folder.path())) continue;
            if (!name.starts_with(".kiln-") && !name.starts_with('#')) continue;
            if (const u64 size = fs::file_size(open->path(), gone); !gone) return size;
        }
        return std::nullopt;
    }
    /// An empty file is only a trial of whether the folder can be written.
    bool is_writing(pid_t process) const { return temporary_bytes(process) > 0U; }
    double held(const std::string& name) const { return quality_held(Checkpoint(folder / name).manifest()); }
    std::vector<u8> pixels(const std::string& name) const { return read_png(folder / name).rgba; }

    /// Resumes to a little more than the checkpoint holds, and compares with one uninterrupted render.
    void expect_resumes(const std::string& options = "") const {
        const std::string quality = fmt::format(" --quality {}", std::ceil(held("c.kiln")) + 1);
        succeed("render --resume c.kiln -o resumed.png" + quality);
        succeed("render gasket.flame -o direct.png " + options + quality);
        EXPECT_TRUE(text("resumed.png") == text("direct.png"));
    }

    const std::string saving = "render gasket.flame -o out.png --quality 1e9 --checkpoint c.kiln ";

private:
    ScratchFolder logs_;
};

TEST_F(Large, StripsAndDepthsReachTheFile) {
    const std::string render = "render gasket.flame --size 300x400 --quality 3 ";
    succeed(render + "-o whole.png");
    EXPECT_TRUE(has(succeed(render + "-o cut.png --memory 4M --stats stats.json").err, " strips"));
    EXPECT_GT(json("stats.json").at("strips"), 2);
    EXPECT_TRUE(pixels("cut.png") == pixels("whole.png"));
    EXPECT_EQ(FlameFile::open(folder / "cut.png").flame(0).camera.height, 400);

    for (const std::string output : {"deep.png --depth 16", "half.exr", "lossy.jpg"}) {
        const std::string name = output.substr(0, output.find(' '));
        succeed(fmt::format("{} -o {}", render, output));
        const std::string whole = text(name);
        succeed(fmt::format("{} -o {} --memory 4.5MiB", render, output));
        EXPECT_TRUE(text(name) == whole) << name;
    }
    EXPECT_EQ(text("deep.png").at(24), 16) << "the header's bit depth";
    expect_failure(render + "-o out.jpg --depth 16", 1, "out.jpg");
    expect_failure(render + "-o out.tga --memory 400k", 1,
                   writes_bmp_and_tga() ? "need the whole picture" : "built without stb_image_write");
    expect_failure(render + "-o out.png --memory 512 --backend cpu", 1, "they need about 1 MiB");
}

TEST_F(Large, AnInterruptBetweenStripsLeavesNoFile) {
    const pid_t process = start("render gasket.flame -o out.png --size 500x20000 --quality 1 --memory 4M");
    EXPECT_TRUE(await([&] { return has(text_so_far(), "strips") && is_writing(process); }));
    kill(process, SIGTERM);
    EXPECT_EQ(finish(process).status, 128 + SIGTERM);
    EXPECT_EQ(files_in(""), Names{"gasket.flame"});
}

TEST_F(Large, TimeGoesPastTheFlamesQualityAndThePictureSaysHowFar) {
    folder.write("thin.flame", gasket_xml(R"(quality="0.001")"));
    succeed("render thin.flame -o timed.png --time 0.05 --stats stats.json");
    EXPECT_GT(json("stats.json").at("quality"), 0.001);
    succeed("render timed.png -o again.png");
    EXPECT_TRUE(text("again.png") == text("timed.png"));
    succeed("render gasket.flame -o out.png --time 1000 --quality 5 --stats stats.json");
    EXPECT_EQ(json("stats.json").at("iterations"), 48 * 32 * 5);
}

TEST_F(Large, AnInterruptSavesEvenIfItArrivesTwice) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        fs::remove(folder / "c.kiln");
        const std::string options = "--size 60x50 --seed 5 --jitter 0.5 --look fractorium --gamma 2";
        succeed("render gasket.flame --quality 1 --checkpoint c.kiln " + options);
        const pid_t process = start("render --resume c.kiln -o out.png --quality 1e9");
        EXPECT_TRUE(
            await([&] { return has(text_so_far(), "going on from quality 1 in c.kiln") && is_writing(process); }));
        for (int sent = 0; sent < 2; ++sent, std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            kill(process, number);
        const Outcome outcome = finish(process);
        EXPECT_EQ(outcome.status, 128 + number);
        EXPECT_TRUE(has(outcome.err, "--resume goes on from there"));
        EXPECT_GT(held("c.kiln"), 1);
        EXPECT_FALSE(exists("out.png"));
        expect_resumes(options);
    }
}

TEST_F(Large, AKillDuringASaveLeavesTheLastCheckpoint) {
    const pid_t process = start(saving + "--checkpoint-interval 0.001 --size 1000x700");
    // Frozen with some blocks of a later save written, and so before its end.
    EXPECT_TRUE(await([&] {
        kill(process, SIGCONT);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        kill(process, SIGSTOP);
        waitpid(process, nullptr, WUNTRACED);
        return exists("c.kiln") && temporary_bytes(process) > 100U;
    }));
    kill(process, SIGKILL);
    EXPECT_EQ(finish(process).status, 128 + SIGKILL);
    expect_resumes("--size 1000x700");
}

TEST_F(Large, AKilledRenderLeavesNothingThatTheNextDoesNotRemove) {
    const pid_t process = start("render gasket.flame -o out.png --size 500x20000 --quality 1 --memory 4M");
    EXPECT_TRUE(await([&] { return is_writing(process); }));
    kill(process, SIGKILL);
    EXPECT_EQ(finish(process).status, 128 + SIGKILL);
    // These stand for what is left on a file system that has no nameless files.
    for (const char* name : {".kiln-1-1", ".kiln-1-2", ".kiln-notes"}) folder.write(name, "left");
    for (const std::string& name : files_in(""))
        fs::last_write_time(folder / name, fs::file_time_type::clock::now() - std::chrono::days(30));
    folder.write(".kiln-1-3", "another host's, and recent");
    const OpenFile in_use(folder / ".kiln-1-2", O_RDWR);
    ASSERT_EQ(flock(in_use.descriptor(), LOCK_EX), 0);
    succeed("render gasket.flame -o out.png");
    EXPECT_EQ(files_in(""), (Names{".kiln-1-2", ".kiln-1-3", ".kiln-notes", "gasket.flame", "out.png"}));
}

TEST_F(Large, AClosedPipeForMessagesOrAnIgnoredHangUpStopsNothing) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    close(ends[0]);
    std::signal(SIGPIPE, SIG_DFL);
    const int own_stderr = dup(STDERR_FILENO);
    dup2(ends[1], STDERR_FILENO);
    const int status = shell(command("render gasket.flame -o piped.png --quality 1 --checkpoint piped.kiln"));
    dup2(own_stderr, STDERR_FILENO);
    for (const int descriptor : {own_stderr, ends[1]}) close(descriptor);
    EXPECT_EQ(status, 0);
    EXPECT_TRUE(exists("piped.png"));

    const pid_t process = start(saving + "--time 0.5", "trap '' HUP; ");
    EXPECT_TRUE(await([&] { return is_writing(process) || exists("c.kiln"); }));
    kill(process, SIGHUP);
    EXPECT_EQ(finish(process).status, 0);
}

TEST_F(Large, ASecondRenderOnACheckpointIsRefusedAndTheFirstGoesOn) {
    const pid_t process = start(saving);
    EXPECT_TRUE(await([&] { return is_writing(process); }));
    expect_failure(saving, 1, "another render");
    kill(process, SIGTERM);
    EXPECT_EQ(finish(process).status, 128 + SIGTERM);
    EXPECT_GT(held("c.kiln"), 0);
}

TEST_F(Large, ACheckpointRemembersTransparencyAndDepth) {
    succeed("render gasket.flame --checkpoint c.kiln --transparent --depth 16 --quality 2");
    expect_resumes("--transparent --depth 16");
    succeed("render c.kiln -o drawn.png");
    EXPECT_TRUE(text("drawn.png") == text("direct.png"));
}

TEST_F(Large, InfoFindsAFlippedBit) {
    succeed("render gasket.flame --checkpoint c.kiln");
    std::string bytes = text("c.kiln");
    bytes[100] ^= 4;
    folder.write("c.kiln", bytes);
    expect_failure("info c.kiln", 1, "c.kiln: the checkpoint is damaged");
}

TEST_F(Large, MergeNamesMissingSharesAndKeepsALongerRender) {
    for (const char* share : {"0", "2"})
        succeed(fmt::format("render gasket.flame --share {0}/3 --checkpoint {0}.kiln", share));
    succeed("render gasket.flame --checkpoint long.kiln");
    expect_failure("merge 0.kiln 2.kiln -o long.kiln", 1, "--force");
    EXPECT_EQ(held("long.kiln"), 60);
    expect_failure("merge 0.kiln 2.kiln -o 0.kiln", 1, "which is an input");
    EXPECT_TRUE(has(succeed("merge 0.kiln 2.kiln -o long.kiln --force").err, "missing"));
    EXPECT_EQ(held("long.kiln"), 40);
}

TEST_F(Large, AFullDiskLeavesTheLastCheckpointAndTheFinishedPicture) {
    succeed("render gasket.flame --size 200x200 --checkpoint c.kiln --quality 5");
    const std::string good = text("c.kiln");
    ASSERT_EQ(shell("mkfifo pipe"), 0);
    std::jthread reader([&] { shell("cat pipe >out.png"); });
    // A limit on a file's size fails a write partway, as a full disk does, and needs no privileges.
    const Outcome outcome = finish(start("render --resume c.kiln -o /dev/stdout --quality 50 >pipe", "ulimit -f 8; "));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(has(outcome.err, "cannot write c.kiln"));
    EXPECT_TRUE(text("c.kiln") == good);
    reader.join();
    EXPECT_EQ(read_png(folder / "out.png").width, 200);
    EXPECT_EQ(files_in(""), (Names{"c.kiln", "gasket.flame", "out.png", "pipe"}));
}

TEST_F(Large, ACheckpointIsDrawnWithOtherTonesWithoutIterating) {
    succeed("render gasket.flame --checkpoint c.kiln --supersample 2 -o first.png");
    const std::string saved = text("c.kiln");
    succeed("render c.kiln -o out.png --brightness 9 --gamma 2 --gamma-threshold 0.2 --vibrancy 0.5 "
            "--highlight-power 1 --background 0,0.5,1 --stats stats.json");
    EXPECT_EQ(json("stats.json").at("iterations"), 0);
    EXPECT_TRUE(text("c.kiln") == saved);

    folder.write("toned.flame", gasket_xml(R"(name="toned" brightness="9" gamma="2" gamma_threshold="0.2" vibrancy="0.5"
                                              highlight_power="1" background="0 0.5 1")"));
    succeed("render toned.flame -o direct.png --supersample 2");
    succeed("render toned.flame -o resumed.png --resume c.kiln");
    EXPECT_TRUE(pixels("out.png") == pixels("direct.png") && pixels("out.png") != pixels("first.png"));
    EXPECT_TRUE(pixels("resumed.png") == pixels("direct.png"));
}

TEST_F(Large, WhatBelongsToAnotherRenderIsRefusedAndKept) {
    succeed("render gasket.flame --checkpoint c.kiln");
    const std::string saved = text("c.kiln");
    folder.write("other.flame", gasket_xml("", R"(weight="2")"));
    folder.write("cut.kiln", saved.substr(0, saved.size() / 2));
    succeed("render other.flame --checkpoint other.kiln --seed 1");
    succeed("render gasket.flame --checkpoint wide.kiln --seed 1 --size 50x32");
    const std::vector<std::pair<std::string, std::string>> refused{
        {"render other.flame --resume c.kiln", "c.kiln: the checkpoint is of another render: the flames differ"},
        {"render other.flame --checkpoint c.kiln", "the flames differ; delete it"},
        {"render gasket.flame --checkpoint c.kiln --seed 1", "the seeds differ"},
        {"render gasket.flame --checkpoint c.kiln --share 0/2", "the shares differ"},
        {"render --resume c.kiln --jitter 1", "the jitters differ"},
        {"render --resume c.kiln --precision double", "the precisions differ"},
        {"render c.kiln -o out.png --look apophysis", "the looks differ"},
        {"render gasket.flame --checkpoint other.flame", "other.flame: this is not a Kiln checkpoint"},
        {"render gasket.flame --checkpoint absent/c.kiln --quality 1e10", "absent/c.kiln"},
        {"render gasket.flame --checkpoint out.png -o out.png", "would replace"},
        {"render c.kiln -o out.png --stats c.kiln", "would replace"},
        {"render --resume absent.kiln", "absent.kiln: cannot read"},
        {"render cut.kiln -o out.png", "cut.kiln: the checkpoint is damaged"},
        {"compare c.kiln", "c.kiln: not a flame file: it is a checkpoint"},
        {"merge c.kiln cut.kiln -o c.kiln --force", "cut.kiln: the checkpoint is damaged"},
        {"merge c.kiln other.kiln -o c.kiln --force", "cannot merge c.kiln and other.kiln: the flames differ"},
        {"merge c.kiln wide.kiln -o c.kiln --force", "the sizes differ (48x32 at supersample 1 and 50x32"},
        {"merge c.kiln c.kiln -o c.kiln --force", "their samples overlap"}};
    for (const auto& [arguments, message] : refused) expect_failure(arguments, 1, message);
    for (const char* arguments :
         {"render c.kiln -o out.png --quality 99", "render gasket.flame --flame all --checkpoint c.kiln",
          "render gasket.flame -o out.png --share 0/2", "render gasket.flame --checkpoint x --share 2/2",
          "render gasket.flame -o out.png --checkpoint ''", "render gasket.flame -o out.png --memory 5X",
          "render -o out.png", "merge c.kiln -o out.png"})
        EXPECT_EQ(kiln(arguments).status, 2) << arguments;
    EXPECT_TRUE(text("c.kiln") == saved);
    EXPECT_FALSE(exists("out.png"));
}

TEST_F(Large, MergedSharesDrawTheWholePicture) {
    for (const char* share : {"0", "1"})
        succeed(fmt::format("render gasket.flame --share {0}/2 --checkpoint {0}.kiln", share));
    EXPECT_TRUE(has(succeed("info 1.kiln").out, "share 1/2\n    samples 46080 to 92159 of seed 0"));
    EXPECT_TRUE(has(succeed("merge 0.kiln 1.kiln -o 0.kiln --force").err, "holds quality 60"));
    succeed("render 0.kiln -o merged.png");
    succeed("render gasket.flame -o direct.png");
    EXPECT_TRUE(text("merged.png") == text("direct.png"));
}

TEST_F(Large, SeveralProcessesWithoutMpiAreRefusedUnlessEachWorksAlone) {
    program = folder / "kiln";
    fs::copy_file(program_folder() / "kiln", program);
    const std::string render = "render gasket.flame -o out.png";
    EXPECT_TRUE(has(finish(start(render, "export PMI_SIZE=2; ")).err, "kiln-mpi.so is missing"));
    EXPECT_FALSE(exists("out.png"));
    EXPECT_EQ(finish(start(render, "export PMI_SIZE=2 KILN_MPI=off; ")).status, 0);
}

TEST_F(Large, TasksOfAPlainSrunAreRefusedUnlessEachHasItsOwnPart) {
    const auto as_task = [&](const std::string& arguments) {
        return finish(start(arguments, "export SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1; "));
    };
    for (const char* arguments : {"render gasket.flame -o out.png", "animate gasket.flame -o out"})
        EXPECT_TRUE(has(as_task(arguments).err, "srun started 2 tasks without MPI"));
    EXPECT_EQ(files_in(""), Names{"gasket.flame"});
    EXPECT_EQ(as_task("render gasket.flame --share 1/2 --checkpoint 1.kiln").status, 0);
    EXPECT_EQ(as_task("animate gasket.flame --shard 1/2 --length 2 --time-samples 1 -o out").status, 0);
}

class Ranks : public Large {
protected:
    void SetUp() override {
        if (!fs::exists(program_folder() / "kiln-mpi.so")) GTEST_SKIP() << "built without MPI";
        if (std::system("mpirun --version 2>&1 | grep -q 'Open MPI'") != 0) GTEST_SKIP() << "no Open MPI";
    }

    /// Each rank is started by a shell, which runs `first` and knows its rank as $R.
    pid_t launch(int ranks, const std::string& arguments, const std::string& first = "") const {
        return start(arguments, "",
                     fmt::format("mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader "
                                 "--mca pml ob1 --mca mpi_yield_when_idle 1 --mca odls_base_sigkill_timeout 0 -n {} "
                                 "sh -c 'R=$OMPI_COMM_WORLD_RANK; {} exec \"$0\" \"$@\"' ",
                                 ranks, first));
    }
};

TEST_F(Ranks, AnyNumberDrawsTheSamePicture) {
    folder.write("gasket.flame",
                 gasket_xml(R"(passes="2" size="200 300" scale="200" quality="9")", R"(opacity="0.7")"));
    succeed("render gasket.flame -o alone.png");
    for (const auto& [ranks, options] : {std::pair(2, "--memory 4M --checkpoint c.kiln"), {3, ""}}) {
        const Outcome outcome =
            finish(launch(ranks, fmt::format("render gasket.flame -o out.png --stats stats.json {}", options)));
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_TRUE(pixels("out.png") == pixels("alone.png")) << ranks;
        const auto stats = json("stats.json");
        const double iterations = stats.at("iterations");
        EXPECT_EQ(iterations, 200 * 300 * 9 * stats.at("strips").get<int>());
        ASSERT_EQ(std::ssize(stats.at("rank_iterations")), ranks);
        for (const double share : stats.at("rank_iterations")) EXPECT_NEAR(share / iterations, 1.0 / ranks, 0.05);
        EXPECT_EQ(stats.at("lost"), 0);
        EXPECT_GT(stats.at("seconds").at("reduce"), 0);
    }
}

TEST_F(Ranks, OneThatDiesEndsTheJobAndARerunGoesOn) {
    const pid_t job = launch(2, saving + "--checkpoint-interval 0.01", "echo $$ > pid$R;");
    EXPECT_TRUE(await([&] { return exists("c.kiln"); }));
    kill(std::stoi(text("pid1")), SIGKILL);
    EXPECT_NE(finish(job).status, 0);
    EXPECT_FALSE(exists("out.png"));

    const double saved = held("c.kiln"), quality = std::ceil(saved) + 100;
    const std::string render = fmt::format("render gasket.flame --quality {} ", quality);
    EXPECT_EQ(finish(launch(3, render + "-o out.png --checkpoint c.kiln --stats stats.json")).status, 0);
    EXPECT_NEAR(json("stats.json").at("iterations").get<double>(), (quality - saved) * 48 * 32, 0.5);
    succeed(render + "-o direct.png");
    EXPECT_TRUE(text("out.png") == text("direct.png"));
}

TEST_F(Ranks, ASignalToOneSavesTheSamplesOfAll) {
    succeed("render gasket.flame --checkpoint c.kiln");
    const pid_t job = launch(2, saving, "echo $$ > pid$R;");
    EXPECT_TRUE(await([&] { return has(text_so_far(), "going on") && is_writing(std::stoi(text("pid0"))); }));
    kill(std::stoi(text("pid1")), SIGUSR1);
    EXPECT_NE(finish(job).status, 0);
    EXPECT_GT(held("c.kiln"), 60);
    expect_resumes();
}

TEST_F(Ranks, OneThatFailsOrDiffersEndsTheJobWithItsReason) {
    fs::create_directory(folder / "0");
    fs::create_directory(folder / "1");
    folder.write("0/a.flame", gasket_xml());
    for (const auto& [second, message] : {std::pair(std::string("<flame/>"), "rank 1: a.flame:1: the flame has no"),
                                          {gasket_xml(R"(rotate="1")"), "ranks 0 and 1 have different renders"}}) {
        folder.write("1/a.flame", second);
        const Outcome outcome = finish(launch(2, "render a.flame -o out.png", "cd $R;"));
        EXPECT_NE(outcome.status, 0);
        EXPECT_TRUE(has(outcome.err, message));
    }
    EXPECT_EQ(files_in("0"), Names{"a.flame"});
}

} // namespace
} // namespace kiln::test
