// What commands may replace, and what they do to the standard streams.

#include "apps/cli/program.hpp"
#include "image/decode.hpp"

#include <sys/socket.h>
#include <unistd.h>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using Outputs = KilnProgram;
using Streams = KilnProgram;

TEST_F(Outputs, NeverReplaceOtherWorkUnlessForcedAndRefuseBeforeRendering) {
    succeed("render gasket.flame -o a.png --checkpoint c.kiln");
    folder.write("other.flame", gasket_xml(R"(name="other")"));
    folder.write("flame.png", gasket_xml());
    folder.write("notes.json", R"({"mine": 1})");
    fs::create_symlink("gasket.flame", folder / "link.png");
    fs::create_symlink("gasket.flame", folder / "link.mp4");
    fs::create_symlink("c.kiln", folder / "checkpoint.png");
    fs::create_directory(folder / "frames");
    fs::create_symlink("../other.flame", folder / "frames/00001.png");
    fs::create_symlink("../a.png", folder / "frames/racy.png");
    const auto everything = [&] {
        std::string all;
        for (const std::string& name : files_in("")) all += name == "frames" ? name : name + text(name);
        return all;
    };
    const std::string before = everything();
    const std::vector<std::pair<std::string, std::string>> refused{
        {"render a.png -o a.png", "a.png, which is an input"},
        {"render gasket.flame -o link.png", "gasket.flame, which is an input"},
        {"render gasket.flame -o flame.png", "a flame file"},
        {"render gasket.flame -o checkpoint.png", "a checkpoint"},
        {"render gasket.flame -o b.png --stats other.flame", "a flame file"},
        {"render gasket.flame -o b.png --stats a.png", "a picture"},
        {"render gasket.flame -o b.png --stats notes.json", "a file of another kind"},
        {"render gasket.flame -o b.png --stats frames/../b.png", "b.png, which this run also writes"},
        {"animate gasket.flame -o frames", "a flame file"},
        {"animate gasket.flame -o link.mp4", "gasket.flame, which is an input"},
        {"animate gasket.flame -o new --stats new/00007.png", "a frame"},
        {"animate gasket.flame -o new --stats c.kiln", "a checkpoint"},
        {"compare a.png -o frames", "a.png, which is an input"},
        {"compare gasket.flame --json other.flame", "a flame file"},
        {"bench gasket.flame --json other.flame", "a flame file"}};
    for (const auto& [arguments, victim] : refused)
        expect_failure(arguments + " --quality 1e10", 1, "it would replace " + victim + "; --force allows that");
    for (const char* arguments : {"genome random -o", "lab races --report", "merge c.kiln -o"})
        expect_failure(fmt::format("{} other.flame", arguments), 1, "it would replace a flame file");
    EXPECT_TRUE(everything() == before);

    succeed("render a.png -o a.png --seed 1 --stats other.flame --force");
    EXPECT_EQ(json("other.flame").at("lost"), 0);
    succeed("genome random --tries 1 --seed 1 -o gasket.flame --force");
    EXPECT_NE(text("gasket.flame"), gasket_xml());
}

TEST_F(Outputs, ReplaceAnEarlierOneOfTheirKind) {
    folder.write("stats", "");
    for (const int quality : {1, 2}) {
        succeed(fmt::format("render gasket.flame -o a.png --stats stats --quality {}", quality));
        EXPECT_EQ(json("stats").at("quality"), quality);
    }
}

TEST_F(Outputs, UnnamedFlamesOfDifferentFilesGetDifferentNames) {
    folder.write("second.flame", gasket_xml() + gasket_xml(R"(name="???")"));
    for (const char* file : {"gasket", "second"}) succeed(fmt::format("render {}.flame --flame all -o all", file));
    EXPECT_EQ(files_in("all"), (std::set<std::string>{"gasket-0.png", "second-0.png", "second-1.png"}));
}

TEST_F(Outputs, ControlCodesReachNeitherTheTerminalNorAFileName) {
    const std::string codes = "\x1b[31m\u009b\xE2\x80\xAE"; // NOLINT(misc-misleading-bidirectional)
    folder.write("a" + codes + ".flame", gasket_xml(R"(name="x&#27;[2J&#x9b;&#x202e;y" quality="1")"));
    std::string seen;
    for (const char* arguments : {"info a*.flame", "render a*.flame --flame all -o all --stats /dev/stdout",
                                  "render a*.flame --flame 9 -o a.png", "bench a*.flame --size 8x8 --runs 1"}) {
        const Outcome outcome = kiln(arguments);
        seen += outcome.out + outcome.err;
    }
    ASSERT_EQ(files_in("all"), std::set<std::string>{"x_2J_y.png"});
    EXPECT_TRUE(has(seen, "[31m"));
    for (const std::string& code : {codes.substr(0, 1), codes.substr(5, 2), codes.substr(7)})
        EXPECT_FALSE(has(seen, code));
}

TEST_F(Streams, StdoutKeepsItsPlaceAmongTheShellsOwnText) {
    const std::string genome = "genome random --seed 1 --tries 1", flame = succeed(genome).out;
    ASSERT_EQ(shell(fmt::format("{{ echo '<flames>'; ({}); echo '</flames>'; }} >p.flame", command(genome))), 0);
    EXPECT_EQ(text("p.flame"), "<flames>\n" + flame + "</flames>\n");
}

TEST_F(Streams, StdoutMayBeASocket) {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    const std::string line = command("render gasket.flame -o /dev/stdout --size 8x8 2>/dev/null");
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        _exit(execlp("sh", "sh", "-c", line.c_str(), nullptr));
    }
    close(ends[1]);
    std::string png(1 << 16, '\0');
    png.resize(std::max(recv(ends[0], png.data(), png.size(), MSG_WAITALL), ssize_t(0)));
    close(ends[0]);
    waitpid(child, nullptr, 0);
    EXPECT_EQ(decode_png(png).width, 8);
}

TEST_F(Streams, ClosedOrSharedOnesCorruptNothing) {
    // This render has things to say while its files are open.
    const std::string render = "render gasket.flame --size 100x900 --quality 1 --memory 3M ";
    ASSERT_TRUE(has(succeed(render + "-o plain.png").err, "strips"));
    for (const char* streams :
         {"-o a.png --checkpoint c.kiln 2>&-", "-o a.png <&- >&- 2>&-", "-o /dev/stdout >a.png 2>&1"}) {
        fs::remove(folder / "a.png");
        EXPECT_EQ(shell(command(render + streams)), 0) << streams;
        EXPECT_TRUE(text("a.png") == text("plain.png")) << streams;
    }
    succeed("info c.kiln");
    EXPECT_EQ(shell(command("render gasket.flame --quality 1e10 -o /dev/stdout >&- 2>err")), 1);
    EXPECT_TRUE(has(text("err"), "cannot write /dev/stdout"));
}

TEST_F(Streams, AFullStdoutIsAFailure) {
    for (const std::string arguments :
         {"compare gasket.flame --runs 1 --quality 1", "bench gasket.flame --runs 1 --size 8x8", "info gasket.flame",
          "lab", "generate man", "genome random --tries 1", "--help"}) {
        EXPECT_EQ(shell(command(arguments + " >/dev/full 2>err")), 1) << arguments;
        EXPECT_TRUE(has(text("err"), "cannot write")) << arguments;
    }
}

} // namespace
} // namespace kiln::test
