#include "support/folders.hpp"
#include "util/platform/memory_limits.hpp"
#include "util/platform/pages.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <fstream>

namespace kiln {
namespace {

class ControlGroups : public testing::Test {
protected:
    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((root / name).parent_path());
        root.write(name, text);
    }

    test::ScratchFolder root;
};

TEST_F(ControlGroups, OfVersionOneLimitThroughAnyParent) {
    write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job\n0::/\n");
    write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
    write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n");
    write("sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "5000\n");
    write("sys/fs/cgroup/memory/slurm/memory.stat", "cache 3000\nrss 1\ntotal_cache 3000\ntotal_rss 1200\n");
    EXPECT_EQ(room_in_control_groups(root.path()), 3800U);
}

TEST_F(ControlGroups, OfVersionTwoLimitInsideAContainer) {
    write("proc/self/cgroup", "0::/docker/abc\n");
    write("sys/fs/cgroup/memory.max", "5000\n");
    write("sys/fs/cgroup/memory.stat", "anon 700\nfile 3000\n");
    EXPECT_EQ(room_in_control_groups(root.path()), 4300U);
}

TEST(AddressSpace, ALimitOnItLeavesRoomForAllThatIsPlanned) {
    std::size_t pages_in_use = 0;
    std::ifstream("/proc/self/statm") >> pages_in_use;
    constexpr std::size_t room = std::size_t(300) << 20;
    rlimit before{};
    ASSERT_EQ(getrlimit(RLIMIT_AS, &before), 0);
    const rlimit lowered{pages_in_use * getpagesize() + room, before.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &lowered), 0);
    const std::size_t available = available_memory(), plannable = plannable_memory();
    EXPECT_NO_THROW(Pages().reserve(plannable, "a histogram"));
    ASSERT_EQ(setrlimit(RLIMIT_AS, &before), 0);
    EXPECT_LE(available, room);
    EXPECT_LT(plannable, available);
    EXPECT_GT(plannable, room / 4);
}

} // namespace
} // namespace kiln
