#include "apps/cli/program.hpp"

namespace kiln::test {
namespace {

using Genome = KilnProgram;

TEST_F(Genome, BreedsFlamesThatRender) {
    const std::string flame = succeed("genome random --seed 8 --tries 2").out;
    succeed("genome random --seed 7 --count 2 --tries 2 -o pack.flame");
    EXPECT_TRUE(has(text("pack.flame"), flame));
    EXPECT_TRUE(has(succeed("genome random --tries 1").err, "seed "));
    EXPECT_TRUE(has(succeed("genome random --tries 1 --variations Swirl").out, "swirl="));

    succeed("genome mutate pack.flame --flame 1 --vary final --seed 3 --tries 2 -o child.flame");
    EXPECT_TRUE(has(text("child.flame"), "<finalxform"));
    EXPECT_TRUE(has(succeed("genome cross pack.flame --seed 1 --tries 2").out, " 7 x "));
    succeed("genome cross child.flame gasket.flame --method union --seed 1 --tries 2 -o cross.flame");
    succeed("render cross.flame -o cross.png --size 32x18 --quality 2 --backend cpu");

    expect_failure("genome mutate pack.flame -o ./pack.flame", 1, "would replace");
    expect_failure("genome cross gasket.flame", 1, "give its partner");
    expect_failure("genome random --variations swirl,swril", 2, "swril");
    expect_failure("genome mutate gasket.flame --amount 2", 2, "--amount");
}

} // namespace
} // namespace kiln::test
