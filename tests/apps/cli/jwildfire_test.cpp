// A JWildfire flame through each of the commands.

#include "flame/io/read.hpp"
#include "image/decode.hpp"
#include "program.hpp"
#include "support/layered.hpp"

namespace kiln::test {
namespace {

class LayeredFlame : public KilnProgram {
protected:
    LayeredFlame() { folder.write("layered.flame", layered_xml); }

    void write_edited(const std::string& name, const std::string& from, const std::string& to) {
        folder.write(name, std::string(layered_xml).replace(layered_xml.find(from), from.size(), to));
    }
    std::vector<std::uint8_t> pixels(const std::string& name) const { return read_png(folder / name).rgba; }
};

TEST_F(LayeredFlame, IsDescribedAndNotBred) {
    EXPECT_TRUE(has(succeed("info layered.flame").out, "4 xforms and 2 final ones in 2 layers, look jwildfire"));
    expect_failure("genome mutate layered.flame", 1, "breeding needs a flame of one visible layer");
}

TEST_F(LayeredFlame, APictureReproducesAtAnySizeAndInStrips) {
    succeed("render layered.flame --size 480x320 --quality 1 -o whole.png");
    succeed("render whole.png --memory 4M -o strips.png --stats stats.json");
    EXPECT_GT(json("stats.json")["strips"], 1);
    EXPECT_EQ(pixels("strips.png"), pixels("whole.png"));
    EXPECT_EQ(Flame::load(folder / "whole.png").animation.motion_curves.at(0).spline(2), 140);
}

TEST_F(LayeredFlame, ResumesOnlyAsTheSameFlame) {
    succeed("render layered.flame -o whole.png");
    succeed("render layered.flame --quality 7 --checkpoint part.kiln -o part.png");
    succeed("render layered.flame --quality 20 --resume part.kiln -o resumed.png");
    EXPECT_EQ(pixels("resumed.png"), pixels("whole.png"));
    for (const auto& [from, to] : {std::pair(R"(linear="2")", R"(linear="3")"),
                                   {"-0.9", "-0.8"},
                                   {"20FF80", "20FF00"},
                                   {R"(frame="2")", R"(frame="2" motion_blur_timestep="0.5")"}}) {
        write_edited("other.flame", from, to);
        expect_failure("render other.flame --resume part.kiln -o other.png", 1, "the flames differ");
    }
}

TEST_F(LayeredFlame, AnimatesOverItsFramesOrLoops) {
    succeed("animate layered.flame -o curves/%d.png");
    EXPECT_EQ(files_in("curves"), (std::set<std::string>{"1.png", "2.png", "3.png"}));
    EXPECT_EQ(Flame::load(folder / "curves/3.png").animation.frame, 3);
    succeed("render curves/3.png -o again.png");
    EXPECT_EQ(pixels("again.png"), pixels("curves/3.png"));

    succeed("animate layered.flame --loop --length 2 --time-samples 3 -o loop/%d.png");
    EXPECT_EQ(Flame::load(folder / "loop/1.png").camera.scale, 14);
    succeed("animate layered.flame --shutter 1 --time-samples 3 --frames 2:2 -o shutter/%d.png");
    EXPECT_NE(pixels("shutter/2.png"), pixels("curves/2.png"));
}

} // namespace
} // namespace kiln::test
