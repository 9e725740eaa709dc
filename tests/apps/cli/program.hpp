#pragma once
// Runs the real program in a folder of its own.

#include "support/folders.hpp"
#include "support/gasket.hpp"
#include "util/platform/files.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <cstdlib>
#include <set>

namespace kiln::test {

struct Outcome {
    int status = 0;
    std::string out, err;
};

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

class KilnProgram : public testing::Test {
protected:
    KilnProgram() { folder.write("gasket.flame", gasket_xml()); }

    /// A shell command that becomes the program.
    std::string command(const std::string& arguments) const {
        return fmt::format("cd '{}' && XDG_CACHE_HOME='{}' exec '{}' {}", folder.path().string(),
                           streams_.path().string(), program.string(), arguments);
    }

    Outcome kiln(const std::string& arguments) const {
        const std::string out = streams_ / "out", err = streams_ / "err";
        const int status = std::system(fmt::format("{} >'{}' 2>'{}'", command(arguments), out, err).c_str());
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, text(out), text(err)};
    }

    /// The exit status of a shell command that runs in the folder.
    int shell(const std::string& line) const {
        const int status = std::system(fmt::format("cd '{}' && {}", folder.path().string(), line).c_str());
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    /// Fails the test unless the program exits with 0.
    Outcome succeed(const std::string& arguments) const {
        Outcome outcome = kiln(arguments);
        EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
        return outcome;
    }

    void expect_failure(const std::string& arguments, int status, const std::string& message) const {
        const Outcome outcome = kiln(arguments);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_TRUE(has(outcome.err, message)) << arguments;
    }

    std::string text(const std::string& name) const { return read_file(folder / name, 1 << 24); }
    nlohmann::json json(const std::string& name) const { return nlohmann::json::parse(text(name)); }

    std::set<std::string> files_in(const std::string& name) const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder / name))
            names.insert(entry.path().filename());
        return names;
    }

    ScratchFolder folder;
    std::filesystem::path program = program_folder() / "kiln";

private:
    ScratchFolder streams_;
};

} // namespace kiln::test
