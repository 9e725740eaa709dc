#include "support/folders.hpp"
#include "util/platform/dynamic_library.hpp"
#include "util/platform/file_lock.hpp"
#include "util/platform/subprocess.hpp"
#include "util/platform/user_folders.hpp"
#include "util/table.hpp"

#include <gtest/gtest.h>

#include <array>

namespace kiln {
namespace {

TEST(FileLock, HasOneHolderAndLeavesNoFile) {
    const test::ScratchFolder folder;
    {
        const FileLock first(folder / "lock");
        EXPECT_EQ(first.status(), FileLock::Status::held);
        for (int attempt = 0; attempt < 2; ++attempt)
            EXPECT_EQ(FileLock(folder / "lock").status(), FileLock::Status::busy) << "a loser must not remove the file";
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    EXPECT_EQ(FileLock(folder / "lock").status(), FileLock::Status::held);
}

TEST(OpenFile, ReadsUpToTheEnd) {
    const test::ScratchFolder folder;
    const OpenFile file(folder.write("file", "abcde"));
    std::string bytes = "....";
    EXPECT_EQ(file.read_at(3, bytes), 2U);
    EXPECT_EQ(bytes, "de..");
    EXPECT_EQ(file.size(), 5U);
    EXPECT_EQ(OpenFile(folder.path()).size(), std::nullopt);
}

TEST(Subprocess, TakesInputUntilItStopsReading) {
    const std::vector<std::byte> input(4 << 20);
    Subprocess counter({{"wc", "-c"}});
    EXPECT_TRUE(counter.write(input, {}));
    EXPECT_EQ(counter.wait().output, "4194304\n");

    Subprocess quitter({{"false"}});
    EXPECT_FALSE(quitter.write(input, {}));
    EXPECT_EQ(quitter.wait().status, 1);
}

TEST(DynamicLibrary, SaysWhyItIsNotLoaded) {
    EXPECT_NE(DynamicLibrary("libm.so.6").symbol("cos"), nullptr);
    const DynamicLibrary absent("libabsent.so");
    EXPECT_EQ(absent.symbol("cos"), nullptr);
    EXPECT_NE(absent.error().find("libabsent.so"), std::string::npos);
}

TEST(UserFolder, PrefersItsVariableUnlessThatIsEmpty) {
    constexpr UserFolder folder{"KILN_TEST_FOLDER", ".test"};
    setenv(folder.variable, "/set", 1);
    EXPECT_EQ(folder.path_of("a"), "/set/kiln/a");
    setenv(folder.variable, "", 1);
    EXPECT_EQ(folder.path_of("a"), home_folder().empty() ? "" : home_folder() / ".test/kiln/a");
}

TEST(Table, AlignsByCharactersAndNotBytes) {
    const std::array<std::vector<std::string>, 3> rows{{{"Żółw", "1 ± 2"}, {"a", "3"}, {"b", ""}}};
    EXPECT_EQ(format_table(rows, 1, "> "), "> Żółw  1 ± 2\n> a         3\n> b\n");
}

} // namespace
} // namespace kiln
