#include "apps/common/documents.hpp"
#include "support/folders.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

namespace kiln::cli {
namespace {

class Arguments : public testing::Test {
protected:
    Arguments() { declare(program); }

    void declare(CLI::App& garden) {
        CLI::App& grow = *garden.add_subcommand("tree", "Trees")->add_subcommand("grow", "Grow one");
        add_option(grow, "FILE", file, any_text(""), ".hidden files [too]: it's a \\ test")->required();
        add_option(grow, "-s,--shape", shape, choice<int>({{"round", 1}, {"rough", 2}, {"flat", 3}}), "The shape");
        add_list(grow, "--rings", rings, number("N", 1, 9), "The rings")->needs("--shape");
        grow.add_flag("--dry", dry, "it's [a]: $test")->excludes("--rings");
        grow.callback([this] {
            if (file == "weed") throw make_error<UsageError>("no weeds");
            throw CLI::RuntimeError(7);
        });
    }

    int run(std::vector<const char*> words) {
        words.insert(words.begin(), "garden");
        testing::internal::CaptureStderr();
        const int status =
            run_command_line("garden", "", int(words.size()), words.data(), [&](CLI::App& garden) { declare(garden); });
        complaint = testing::internal::GetCapturedStderr();
        return status;
    }

    void expect_mistake(const std::vector<const char*>& words, const std::string& message) {
        EXPECT_EQ(run(words), 2) << message;
        EXPECT_NE(complaint.find(message), std::string::npos) << complaint;
    }

    /// What the script prints, given the text as the file $1.
    static std::string shell(const std::string& script, const std::string& text) {
        const test::ScratchFolder folder;
        const std::string command = fmt::format("bash '{}' '{}' >'{}' 2>&1", folder.write("script", script).string(),
                                                folder.write("text", text).string(), (folder / "out").string());
        EXPECT_EQ(std::system(command.c_str()), 0);
        return read_file(folder / "out", 1 << 20);
    }

    /// What bash offers for the last of the words.
    std::string offers(const std::string& words) const {
        return shell(fmt::format(R"(source "$1"; compopt() {{ echo -n "$2"; }}
            COMP_WORDS=(garden {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _garden garden "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo -n "${{COMPREPLY[*]}}")",
                                 words),
                     bash_completion(program));
    }

    CLI::App program{"Keeps a garden", "garden"};
    std::string file, complaint;
    int shape = 0;
    std::vector<int> rings{5};
    bool dry = false;
};

TEST_F(Arguments, ReachTheirTargetsAndTheNestedAction) {
    EXPECT_EQ(run({"tree", "grow", "--rings", "1,2", "oak,ash", "-s", "ROUGH", "--rings=3"}), 7);
    EXPECT_EQ(file, "oak,ash");
    EXPECT_EQ(shape, 2);
    EXPECT_EQ(rings, (std::vector{1, 2, 3}));
    EXPECT_FALSE(dry);
}

TEST_F(Arguments, MistakesAreNamedAndExitWithTwo) {
    expect_mistake({"tree"}, "garden tree [OPTIONS]");
    expect_mistake({"tree", "grow"}, "FILE is required");
    expect_mistake({"tree", "grow", "weed"}, "no weeds");
    expect_mistake({"tree", "grow", "oak", "-s", "tall"}, "--shape must be one of round|rough|flat, got \"tall\"");
    expect_mistake({"tree", "grow", "oak", "--rings", "1"}, "--rings requires --shape");
    expect_mistake({"tree", "grow", "oak", "--rings", "1", "-s", "flat", "--dry"}, "excludes");
}

TEST_F(Arguments, BashCompletesSubcommandsOptionsAndValues) {
    EXPECT_EQ(offers("''"), "tree");
    EXPECT_EQ(offers("tree g"), "grow");
    EXPECT_EQ(offers("tree grow --"), "--help --shape --rings --dry");
    EXPECT_EQ(offers("tree grow oak -s ro"), "round rough");
    EXPECT_EQ(offers("tree grow --shape = f"), "flat");
    EXPECT_EQ(offers("tree grow --rings ''"), "");
    EXPECT_EQ(offers("tree grow --dry o"), "default") << "file names";
}

TEST_F(Arguments, HelpStaysTextInTheManPage) {
    if (std::system("groff -man </dev/null >/dev/null 2>&1") != 0) GTEST_SKIP() << "groff is not installed";
    const std::string page = shell(R"(groff -man -Tascii -ww -P-cbou "$1")", manual_page(program, ""));
    for (const char* part : {"garden tree grow [OPTIONS] FILE", ".hidden files [too]: it's a \\ test.",
                             "--shape round|rough|flat", "Excludes: --rings"})
        EXPECT_NE(page.find(part), std::string::npos) << part << " is not in\n" << page;
    EXPECT_EQ(page.find("warning"), std::string::npos) << page;
}

TEST_F(Arguments, HelpStaysTextInZsh) {
    if (std::system("command -v zsh >/dev/null") != 0) GTEST_SKIP() << "zsh is not installed";
    const std::string entries =
        shell(R"(zsh -fc 'compdef() { }; _arguments() { print -rl -- "$@" }; source $1; _garden_tree_grow' zsh "$1")",
              zsh_completion(program));
    EXPECT_NE(entries.find("\n--dry[it's \\[a\\]\\: $test]\n"), std::string::npos) << entries;
}

} // namespace
} // namespace kiln::cli
