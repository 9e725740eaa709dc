// Other people's machines: which toolkit the scripts choose, and what kiln says of a driver that does not work.

#include "apps/cli/program.hpp"

#include <gmock/gmock.h>

namespace kiln::test {
namespace {
namespace fs = std::filesystem;
using testing::HasSubstr;

class OtherMachine : public KilnProgram {
protected:
    /// Runs a shell command in the scratch folder, with the mock driver and these values for it.
    Outcome with_driver(const std::string& variables, const std::string& command) const {
        const int status = std::system(fmt::format("cd '{}' && LD_LIBRARY_PATH='{}':$LD_LIBRARY_PATH {} {} >out 2>err",
                                                   folder.path().string(), (program_folder() / "mock-driver").string(),
                                                   variables, command)
                                           .c_str());
        return {WEXITSTATUS(status), read_file(folder / "out", 1 << 20), read_file(folder / "err", 1 << 20)};
    }

    /// A compiler that knows cards up to the RTX 40s, and whose compiles run `compile`.
    std::string mock_nvcc(const std::string& release, const std::string& compile = "true") const {
        const fs::path path = folder.write("nvcc", fmt::format(R"sh(#!/bin/sh
case $1 in
--version) echo "Cuda compilation tools, release {}, V0" ;;
--list-gpu-code) printf 'sm_%s\n' 75 80 86 89 90 ;;
*) {} ;;
esac)sh",
                                                               release, compile));
        fs::permissions(path, fs::perms::owner_all);
        return path;
    }

    Outcome version_to_fetch(const std::string& variables, const std::string& arguments) const {
        const fs::path script = source_folder() / "scripts/cuda_version.py";
        return with_driver(variables, fmt::format("python3 '{}' {}", script.string(), arguments));
    }

    /// What CMake makes of a compiler: its path, or why it is of no use.
    std::string verdict_on(const std::string& nvcc) const {
        folder.write("try.cmake", fmt::format("include(\"{}\")\nmessage(\"${{nvcc}}${{why_no_nvcc}}\")",
                                              (source_folder() / "cmake/Nvcc.cmake").string()));
        return with_driver("CUDACXX=" + nvcc, "cmake -P try.cmake").err;
    }
};

TEST_F(OtherMachine, ADriverAloneGetsAToolkitThatItRuns) {
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=12000", "''").out, "12.8\n");
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=12040", "''").out, "12.8\n");
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=13000", "''").out, "13.0\n");
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=14010", "''").out, "13.0\n");
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=13000 MOCK_ERROR=999", "''").out, "13.0\n");
}

TEST_F(OtherMachine, AToolkitThatSuitsIsKeptUnlessAFetchIsForced) {
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=13000", mock_nvcc("12.4")).out, "\n");
    EXPECT_EQ(version_to_fetch("MOCK_CUDA=13000", mock_nvcc("12.4") + " --force").out, "13.0\n");
}

TEST_F(OtherMachine, AToolkitTooNewForTheDriverOrTooOldForTheCardIsReplaced) {
    const Outcome too_new = version_to_fetch("MOCK_CUDA=12040", mock_nvcc("13.0"));
    EXPECT_EQ(too_new.out, "12.8\n");
    EXPECT_THAT(too_new.err, HasSubstr("the driver runs only CUDA 12"));

    const Outcome too_old = version_to_fetch("MOCK_CUDA=13000 MOCK_ARCHITECTURE=120", mock_nvcc("12.4"));
    EXPECT_EQ(too_old.out, "13.0\n");
    EXPECT_THAT(too_old.err, HasSubstr("older than the card (sm_120)"));
}

TEST_F(OtherMachine, NothingIsFetchedThatCouldNotRun) {
    const Outcome old_driver = version_to_fetch("MOCK_CUDA=11040", "''");
    EXPECT_EQ(old_driver.out, "\n");
    EXPECT_THAT(old_driver.err, HasSubstr("Update it"));

    const Outcome old_card = version_to_fetch("MOCK_CUDA=12040 MOCK_ARCHITECTURE=61", "''");
    EXPECT_EQ(old_card.out, "\n");
    EXPECT_THAT(old_card.err, HasSubstr("The GPU is older"));
}

TEST_F(OtherMachine, CMakeNamesAToolkitsRealFault) {
    const std::string good = mock_nvcc("12.4");
    EXPECT_EQ(verdict_on(good), good + "\n");
    EXPECT_THAT(verdict_on(mock_nvcc("12.3")), HasSubstr("older than CUDA 12.4"));
    EXPECT_THAT(verdict_on(mock_nvcc("12.8", "echo 'mathcalls.h(79): error: cospi' >&2; false")),
                HasSubstr("does not work here (mathcalls.h(79): error: cospi)"));
}

#ifdef KILN_HAS_CUDA
TEST_F(OtherMachine, ADriversFaultIsNamedWithItsRemedyAndTheCpuGoesOn) {
    const std::string render = fmt::format("'{}' render gasket.flame --quality 1 -o out.png", program.string());
    for (const auto& [variables, cause, remedy] :
         {std::tuple{"MOCK_ERROR=803", "CUDA error 803", "restart the computer"},
          {"MOCK_ERROR=999", "CUDA error 999", "nvidia_uvm"},
          {"MOCK_ERROR=100", "no GPU was found", "CUDA_VISIBLE_DEVICES"},
          {"MOCK_CUDA=11040", "runs CUDA 11.4", "KILN_FETCH_CUDA=1"}}) {
        SCOPED_TRACE(variables);
        const Outcome insisting = with_driver(variables, render + " --backend cuda");
        EXPECT_NE(insisting.status, 0);
        EXPECT_THAT(insisting.err, testing::AllOf(HasSubstr(cause), HasSubstr(remedy)));

        const Outcome automatic = with_driver(variables, render);
        EXPECT_EQ(automatic.status, 0);
        EXPECT_THAT(automatic.err, testing::AllOf(HasSubstr(cause), HasSubstr(remedy), HasSubstr("CPU thread")));
        EXPECT_TRUE(fs::remove(folder / "out.png"));
    }
}
#endif

} // namespace
} // namespace kiln::test
