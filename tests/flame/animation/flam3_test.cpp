// Interpolated genomes against those that flam3-genome prints.

#include "flame/animation/animation.hpp"
#include "numbers.hpp"
#include "support/folders.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/real_flam3.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <random>

namespace kiln::test {
namespace {

/// flam3 prints six digits, and never these.
constexpr double tolerance = 1e-5;
bool is_unprinted(const std::string& name) {
    return name.find("twintrian") != std::string::npos || name.find(" separation_") != std::string::npos ||
           name.starts_with("final animate");
}

class RandomKeys {
public:
    explicit RandomKeys(unsigned seed) : random_(seed) {
        // A few variations for each file, so that neighbouring keys often share one.
        constexpr std::array special = {"spherical",   "julian",      "rectangles", "rings2", "fan2",
                                        "blob",        "perspective", "curl",       "fan",    "rings",
                                        "super_shape", "ngon",        "flower"};
        for (int i = 0; i < 3; ++i) pool_.push_back(find_variation(special[below(special.size())]));
        // flam3's numbers keep the choice the same whatever else the catalogue holds.
        while (pool_.size() < 6) {
            const auto type = std::ranges::find(variation_types(), int(below(99)), &VariationType::flam3_number);
            if (type != variation_types().end()) pool_.push_back(&*type);
        }
    }

    std::string file(int keys) {
        std::string xml;
        for (int time = 0; keys > 0; --keys, time += 2 + int(below(3))) xml += flame(time);
        return xml;
    }

private:
    std::size_t below(std::size_t count) { return random_() % count; }
    bool one_in(std::size_t count) { return below(count) == 0; }
    double between(double least, double most) { return least + (most - least) * double(below(1001)) / 1000; }
    const char* pick(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }
    std::string numbers(int count, double least, double most) {
        std::string text;
        for (int i = 0; i < count; ++i) text += fmt::format("{}{:.4f}", i == 0 ? "" : " ", between(least, most));
        return text;
    }
    std::string attribute(std::string_view name, double least, double most, int count = 1) {
        return fmt::format(" {}=\"{}\"", name, numbers(count, least, most));
    }

    std::string variation(const VariationType& type) {
        // Sometimes a file has the parameters without the weight.
        std::string text = one_in(8) ? "" : attribute(std::string(type.name), -0.3, 1);
        for (const VariationParameter& parameter : type.parameters)
            if (const std::string name = fmt::format("{}_{}", type.name, parameter.name);
                !name.ends_with("_base") && name != "split_shift" && !name.ends_with('z'))
                text += attribute(name, 0.1, 1);
        return text;
    }

    std::string xform(const char* element, std::size_t count) {
        std::string xml = fmt::format("<{}", element);
        if (count > 0) xml += attribute("weight", 0.1, 1);
        if (count > 0 && one_in(3)) xml += attribute("chaos", 0, 2, int(1 + below(count)));
        xml += attribute("color", 0, 1);
        xml += attribute("color_speed", -0.2, 1);
        xml += attribute("opacity", 0.5, 1);
        if (one_in(3)) xml += R"( animate="0")";
        if (one_in(4))
            xml += fmt::format(R"( coefs="{} 0.1 0")",
                               pick({"1 0 0 1", "-1 0 0 -1", "0 0 0.5 0.5", "0 1 -1 0", "0 0 0 0"}));
        else
            xml += attribute("coefs", -1, 1, 6);
        if (one_in(3)) xml += attribute("post", -1, 1, 6);
        const VariationType *first = pool_[below(pool_.size())], *second = pool_[below(pool_.size())];
        xml += variation(*first);
        if (second != first) xml += variation(*second);
        xml += '>';
        for (int i = 0; i < 2 && one_in(4); ++i) {
            xml += fmt::format(R"(<motion motion_frequency="{}")", int(below(5)) - 1);
            xml += fmt::format(R"( motion_function="{}")", pick({"sin", "triangle", "hill"}));
            xml += attribute("color", -1, 1);
            xml += attribute(pick({"coefs", "post"}), -0.3, 0.3, 6);
            xml += variation(*pool_[below(pool_.size())]) + "/>";
        }
        return xml + fmt::format("</{}>\n", element);
    }

    /// Between exactly opposite hues, rounding decides the way round. Each flame's colours span a prime number of
    /// levels of its own, so that no two flames have such hues.
    std::size_t colour() {
        const std::size_t span = std::array{101, 53, 211, 149, 31, 181, 79}.at(flames_ % 7), low = below(256 - span);
        std::array channels{low, low + 1 + below(span - 1), low + span};
        for (std::size_t turns = below(6); turns > 0; --turns) std::ranges::next_permutation(channels);
        return channels[0] << 16 | channels[1] << 8 | channels[2];
    }

    std::string flame(int time) {
        std::string xml = fmt::format(R"(<flame time="{}" size="{} 90")", time, 100 + below(50));
        xml += fmt::format(R"( interpolation="{}")", pick({"linear", "smooth"}));
        xml += fmt::format(R"( interpolation_type="{}")", pick({"log", "log", "log", "linear", "old", "older"}));
        xml += fmt::format(R"( palette_interpolation="{}")", pick({"hsv_circular", "hsv", "rgb", "sweep"}));
        xml += fmt::format(R"( palette_mode="{}")", pick({"step", "linear"}));
        xml += fmt::format(R"( supersample="{}")", 1 + below(3));
        xml += attribute("center", -1, 1, 2);
        xml += attribute("background", 0, 1, 3);
        xml += attribute("rotate", -500, 500);
        for (const char* name : {"zoom", "vibrancy", "hsv_rgb_palette_blend", "filter", "temporal_filter_width"})
            xml += attribute(name, 0.3, 1);
        for (const char* name : {"scale", "quality", "brightness", "gamma", "estimator_radius"})
            xml += attribute(name, 2, 5);
        xml += ">\n";
        const std::size_t count = 2 + below(3);
        for (std::size_t i = 0; i < count; ++i) xml += xform("xform", count);
        if (one_in(3)) xml += xform("finalxform", 0);
        xml += R"(<palette count="256" format="RGB">)";
        for (int i = 0; i < 256; ++i) xml += fmt::format("{:06X}", one_in(20) ? 0x010101 * below(256) : colour());
        ++flames_;
        return xml + "</palette></flame>\n";
    }

    std::mt19937 random_;
    std::size_t flames_ = 0;
    std::vector<const VariationType*> pool_;
};

class Flam3Genome : public testing::Test {
protected:
    void SetUp() override {
        if (!find_real_flam3("flam3-genome")) GTEST_SKIP() << "flam3-genome is not installed";
    }

    std::vector<Flame> print(const std::string& mode, const std::string& xml, const std::string& options) const {
        const std::string in = folder_.write("in.flame", "<flames>" + xml + "</flames>"), out = folder_ / "out.flame";
        const std::string command = fmt::format("noedits=1 {}='{}' {} '{}' >'{}' 2>/dev/null", mode, in, options,
                                                find_real_flam3("flam3-genome").value().string(), out);
        EXPECT_EQ(std::system(command.c_str()), 0) << command;
        std::string text = read_file(out, 1 << 28);
        // flam3 prints the element as well as the xforms that it stands for.
        for (std::size_t at = 0; (at = text.find("<symmetry", at)) != std::string::npos;) text.replace(at, 2, "<_");
        return flames_in(text);
    }

    void expect_same_keyframes(const std::string& xml, double stagger) const {
        const std::vector<Flame> keys = flames_in(xml);
        const Animation animation = Animation::keyframes(keys, stagger);
        const std::vector<Flame> printed = print("animate", xml, fmt::format("stagger={}", stagger));
        ASSERT_EQ(std::ssize(printed), animation.end_frame() - animation.first_frame() + 1);
        for (const Flame& theirs : printed) {
            if (std::ranges::count(keys, theirs.time, &Flame::time) != 0) continue;
            ASSERT_TRUE(agree(animation.at(theirs.time), theirs, tolerance, is_unprinted)) << "at time " << theirs.time;
        }
    }

    void expect_same_sequence(const std::string& xml, int loops, const Transition& transition) const {
        constexpr int frames = 5;
        const Animation animation = Animation::sequence(flames_in(xml), frames, loops, transition);
        const std::vector<Flame> printed = print("sequence", xml,
                                                 fmt::format("nframes={} loops={} stagger={} unsmoother={}", frames,
                                                             loops, transition.stagger, int(!transition.eased)));
        ASSERT_EQ(std::ssize(printed), animation.end_frame() + 1);
        for (const Flame& theirs : printed)
            ASSERT_TRUE(agree(animation.at(theirs.time), theirs, tolerance, is_unprinted)) << "at time " << theirs.time;
    }

private:
    ScratchFolder folder_;
};

constexpr unsigned seeds = 30;

TEST_F(Flam3Genome, AgreesOnRandomKeyframes) {
    for (unsigned seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(seed);
        expect_same_keyframes(RandomKeys(seed).file(5), seed % 3 == 0 ? 0.6 : 0);
    }
}

TEST_F(Flam3Genome, AgreesOnRandomLoopsAndEdges) {
    for (unsigned seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(seed);
        expect_same_sequence(RandomKeys(1000 + seed).file(3), int(seed % 2),
                             {seed % 3 == 0 ? 1.0 : 0.0, seed % 5 != 0});
    }
}

TEST_F(Flam3Genome, AgreesFromEachSheepToTheNext) {
    const auto shared = shared_folder();
    if (!shared) GTEST_SKIP() << "KILN_SHARED is not set";
    std::map<std::string, std::string> sheep;
    for (const auto& entry : std::filesystem::directory_iterator(*shared / "corpus/electricsheep")) {
        const std::string text = read_file(entry.path(), 1 << 24);
        const std::size_t begin = text.find("<flame "), end = text.find("</flame>") + 8;
        const std::string xml = text.substr(begin, end - begin);
        const std::vector<Xform> xforms = flames_in(xml)[0].first_layer().xforms;
        // Some old sheep use variations and parameters that flam3 has since dropped.
        const bool is_flam3s = std::ranges::all_of(xforms, [](const Xform& xform) {
            return std::ranges::all_of(xform.variations,
                                       [](const Variation& use) { return use.type->flam3_number >= 0; });
        });
        if (is_flam3s && xml.find("split_shift") == std::string::npos) sheep[entry.path().filename()] = xml;
    }
    ASSERT_GT(sheep.size(), 30U);
    const auto at_time = [](std::string xml, int time) {
        if (const std::size_t at = xml.find(" time="); at != std::string::npos) xml.replace(at, 2, " _");
        return xml.insert(6, fmt::format(" time=\"{}\"", time));
    };
    for (auto to = sheep.begin(), from = to++; to != sheep.end(); from = to++) {
        SCOPED_TRACE(from->first + " to " + to->first);
        const std::string pair = at_time(from->second, 0) + at_time(to->second, 5);
        expect_same_keyframes(pair, 0);
        expect_same_sequence(pair, 1, {});
    }
}

} // namespace
} // namespace kiln::test
