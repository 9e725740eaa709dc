// Kiln's flam3-render, flam3-animate and flam3-genome, alone and beside the real ones.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"
#include "flame/settings.hpp"
#include "image/decode.hpp"
#include "support/folders.hpp"
#include "support/gasket.hpp"
#include "support/layered.hpp"
#include "util/platform/files.hpp"
#include "util/platform/real_flam3.hpp"
#include "variations/catalog.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <map>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct Outcome {
    int status = 0;
    std::string out, err;
    std::map<std::string, std::string> files; ///< Those that it made.

    std::string names() const {
        std::string all;
        for (const auto& [name, bytes] : files) all += name + ' ';
        return all;
    }

    std::vector<Flame> flames() const {
        const FlameFile file = FlameFile::parse(out, "the output");
        std::vector<Flame> all(file.size());
        for (std::size_t index = 0; index < all.size(); ++index) all[index] = file.flame(index);
        return all;
    }
};

class DropIn : public testing::Test {
protected:
    DropIn() {
        const std::string first =
            gasket_xml(R"(name="a b" time="-2" temporal_samples="4" background="0 0.2 0.4" interpolation_type="log")");
        std::string second = gasket_xml(R"(time="1" temporal_samples="4" rotate="350" brightness="9")",
                                        R"(color="0.3" julian="0.4" julian_power="3" post="0 1 -1 0 0.2 0")");
        second.insert(second.rfind("</flame>"), R"(<edit gen="3" id="7" action="random"><edit id="1"/></edit>)");
        folder.write("first", first);
        folder.write("second", second);
        folder.write("both", "<flames>" + first + second + "</flames>");
        folder.write("template", R"(<flame size="40 64" quality="7" supersample="2" gamma="1" filter_shape="box"
                                           passes="2" palette_interpolation="rgb" estimator_radius="3"/>)");
    }

    /// Runs in an empty folder below the inputs, with both flames on standard input.
    Outcome run(const fs::path& program, const std::string& variables, const std::string& arguments = "") const {
        const fs::path here = folder / "here";
        fs::remove_all(here);
        fs::create_directory(here);
        const int status =
            std::system(fmt::format("cd '{}' && XDG_CACHE_HOME='{}' nthreads=1 {} '{}' {} <../both >../out 2>../err",
                                    here.string(), folder.path().string(), variables, program.string(), arguments)
                            .c_str());
        const auto bytes = [](const fs::path& path) { return read_file(path, 1 << 24); };
        Outcome outcome{WEXITSTATUS(status), bytes(folder / "out"), bytes(folder / "err")};
        for (const auto& entry : fs::directory_iterator(here)) outcome.files[entry.path().filename()] = bytes(entry);
        return outcome;
    }

    Outcome ours(const std::string& name, const std::string& variables, const std::string& arguments = "") const {
        return run(program_folder() / "flam3" / ("flam3-" + name), variables, arguments);
    }

    ScratchFolder folder;
};

class BesideFlam3 : public DropIn {
protected:
    void SetUp() override {
        for (const char* name : {"flam3-render", "flam3-animate", "flam3-genome"})
            if (!find_real_flam3(name)) GTEST_SKIP() << name << " is not installed";
    }

    Outcome theirs(const std::string& name, const std::string& variables) const {
        return run(find_real_flam3("flam3-" + name).value(), variables);
    }
};

/// The format, the size and the depth, and then the keys of the comments with the texts that do not vary.
std::string outline(const std::string& file) {
    std::string text = file.substr(0, is_png(file) ? 29 : file.starts_with("P6") ? 13 : 2);
    for (std::size_t at = 0; (at = file.find("flam3_", at)) != std::string::npos; ++at) {
        const std::string key = file.substr(at, file.find_first_of(std::string(":\0", 2), at) - at);
        text += key;
        if (key == "flam3_nickname" || key == "flam3_samples") text += file.substr(at + key.size(), 4);
    }
    return text;
}

TEST_F(BesideFlam3, PicturesHaveTheSameNamesFormatsAndComments) {
    for (const auto& [name, variables] : std::initializer_list<std::pair<const char*, const char*>>{
             {"render", "nick=Somebody"},
             {"render", "prefix=p. format=jpg nick=Somebody id=4 ss=0.5 qs=2"},
             {"render", "in=../second format=ppm out=a.png"},
             {"render", "bpc=16 name_enable=1 prefix=p enable_png_comments=0"},
             {"animate", "format=jpg enable_jpeg_comments=0"},
             {"animate", "begin=-1 end=2 dtime=2 write_genome=1"},
             {"animate", "frame=1.7 prefix=f"},
             {"animate", "begin=4"},
             {"animate", "begin=1 end=0"}}) {
        SCOPED_TRACE(variables);
        const Outcome own = ours(name, variables), real = theirs(name, variables);
        EXPECT_EQ(own.status, 0) << own.err;
        EXPECT_EQ(own.out, "");
        ASSERT_EQ(own.names(), real.names());
        for (const auto& [file, bytes] : own.files) EXPECT_EQ(outline(bytes), outline(real.files.at(file))) << file;
    }
}

double distance(const Outcome& a, const Outcome& b) {
    const Image first = decode_png(a.files.at("a")), second = decode_png(b.files.at("a"));
    double sum = 0;
    for (std::size_t at = 0; at < first.rgba.size(); ++at) sum += std::abs(first.rgba[at] - second.rgba.at(at));
    return sum / double(first.rgba.size());
}

TEST_F(BesideFlam3, PicturesAgreeWithinNoise) {
    for (const auto& [name, variables] : {std::pair<std::string, std::string>{"render", "in=../first ss=1.5"},
                                          {"render", "transparency=1 bpc=16"},
                                          {"animate", "frame=0"}}) {
        const std::string common = variables + " out=a force=1 bits=64 isaac_seed=";
        const Outcome real = theirs(name, common + "1");
        const double noise = distance(real, theirs(name, common + "2"));
        EXPECT_LT(distance(real, ours(name, common + "1")), 1.3 * noise + 0.15) << variables;
    }
}

TEST_F(BesideFlam3, BadOptionsEndWithTheSameStatus) {
    const std::map<std::string, std::vector<std::string>> cases{
        {"render",
         {"format=gif", "bpc=12", "bpc=16 format=jpg", "bits=3", "qs=0", "ss=0", "in=none", "pixel_aspect=0"}},
        {"animate", {"dtime=0", "time=1 frame=1", "frame=1 begin=0"}},
        {"genome",
         {"rotate=../both", "inter=../first", "cross0=../first", "method=union", "clone=../first mutate=../first",
          "sequence=../both nframes=0", "use_vars=1 dont_use_vars=2", "use_vars=99"}}};
    for (const auto& [name, all] : cases) {
        for (const std::string& variables : all) {
            const Outcome own = ours(name, variables);
            EXPECT_EQ(own.status, theirs(name, variables).status) << variables;
            EXPECT_THAT(own.err, HasSubstr("error")) << variables;
            EXPECT_EQ(own.out + own.names(), "") << variables;
        }
    }
}

std::vector<double> numbers_of(const Flame& flame) {
    std::vector<double> numbers{double(flame.camera.width), double(flame.camera.height)};
    visit_settings(flame, [&]<class Value>(std::string_view /*name*/, const Value& value, bool /*always*/) {
        if constexpr (requires { value.has_value(); })
            numbers.push_back(value ? double(*value) : -1e300);
        else if constexpr (std::is_class_v<Value>)
            numbers.insert(numbers.end(), value.begin(), value.end());
        else
            numbers.push_back(double(value));
    });
    for (const Xform& xform : flame.first_layer().xforms) {
        numbers.insert(numbers.end(), {xform.weight, xform.colour, xform.colour_speed});
        for (const Affine<double>& m : {xform.affine, xform.post})
            numbers.insert(numbers.end(), {m.a, m.b, m.c, m.d, m.e, m.f});
    }
    numbers.push_back(flame.first_layer().palette[9].g);
    return numbers;
}

/// Each element with its children, and those attributes that are the same in every run.
std::string family_tree(pugi::xml_node node) {
    std::string text = node.name();
    for (const char* name : {"name", "action", "filename", "index", "nick", "gen", "id", "generation", "owner"})
        if (node.attribute(name)) text += fmt::format(" {}={}", name, node.attribute(name).value());
    for (const pugi::xml_node child : node.children())
        if (child.name() != std::string_view("color")) text += '(' + family_tree(child) + ')';
    std::ranges::replace(text, '_', ' ');
    return text;
}

std::string family_tree(const Outcome& outcome) {
    pugi::xml_document document;
    EXPECT_TRUE(document.load_string(outcome.out.c_str()));
    return family_tree(document);
}

TEST_F(BesideFlam3, GenomePrintsTheSameFlamesAndHistories) {
    for (const std::string variables :
         {"clone_all=../both template=../template offset=3:-4", "animate=../both", "animate=../both begin=0 end=2",
          "sequence=../both nframes=3 nick=me gen=4 sheep_gen=1 sheep_id=2 comment='<note/>'",
          "sequence=../both nframes=3 loops=0 stagger=0.5 unsmoother=1 noedits=1 enclosed=0",
          "rotate=../second frame=7 nframes=20 template=../template print_edit_depth=2",
          "inter=../both frame=7 nframes=20 extras='owner=\"me\"'", "strip=../both nframes=3 frame=2 offset=1:2",
          "strip=../second nframes=2 template=../template",
          "clone=../second repeat=2 clone_action=again maxforms=2 intpalette=1 template=../template",
          "clone_all=../both flam27=1"}) {
        SCOPED_TRACE(variables);
        const Outcome own = ours("genome", variables), real = theirs("genome", variables);
        // Between keys, flam3 repeats the name and history of whichever key it printed last.
        if (!variables.starts_with("animate")) {
            EXPECT_EQ(family_tree(own), family_tree(real));
        }
        const std::vector<Flame> flames = own.flames(), expected = real.flames();
        ASSERT_EQ(flames.size(), expected.size());
        for (std::size_t index = 0; index < flames.size(); ++index) {
            EXPECT_THAT(numbers_of(flames[index]),
                        testing::Pointwise(testing::DoubleNear(1e-4), numbers_of(expected[index])));
            EXPECT_TRUE(flames[index].blend.normalised() == expected[index].blend.normalised()) << index;
        }
    }
}

TEST_F(BesideFlam3, Flam3RendersWhatGenomePrintsWithoutComplaint) {
    for (const char* variables : {"repeat=3", "mutate=../second", "cross0=../first cross1=../second hexpalette=1"}) {
        const Outcome bred = ours("genome", fmt::format("seed=1 tries=3 {}", variables));
        folder.write("bred", bred.out);
        const Outcome rendered = theirs("render", "in=../bred verbose=0 ss=0.3");
        EXPECT_EQ(rendered.err, "") << variables;
        EXPECT_EQ(rendered.files.size(), bred.flames().size()) << variables;
    }
}

TEST_F(DropIn, BreedingFollowsItsVariables) {
    const std::string random = "noedits=1 tries=2 use_vars=0,2 repeat=2 seed=";
    const Outcome outcome = ours("genome", random + "5");
    EXPECT_EQ(outcome.out, ours("genome", random + "5").out);
    EXPECT_NE(outcome.out, ours("genome", random + "6").out);
    const Flame flame = outcome.flames().at(1);
    EXPECT_EQ(std::tuple(flame.time, flame.camera.width, flame.camera.height, flame.sampling.quality),
              std::tuple(1.0, 100, 100, 1.0));
    for (const Xform& xform : flame.first_layer().xforms)
        for (const Variation& variation : xform.variations)
            EXPECT_THAT(variation.type->flam3_number, testing::AnyOf(0, 2));

    const Outcome mutant = ours("genome", "seed=1 tries=2 mutate=../first method=delete_xform");
    EXPECT_EQ(mutant.flames().at(0).info.name, "mutation 0 of a b");
    EXPECT_EQ(mutant.flames().at(0).first_layer().xforms.size(), 2);
    const Outcome child =
        ours("genome", "seed=1 tries=2 cross0=../first cross1=../second method=union comment='a < b'");
    EXPECT_EQ(child.flames().at(0).first_layer().xforms.size(), 6);
    EXPECT_THAT(child.out, HasSubstr("a &lt; b"));
    folder.write("child", child.out);
    EXPECT_EQ(ours("genome", "find_parents=../child").out, "GEN=3 ID=7\n");
}

TEST_F(DropIn, PrintingLosesNothing) {
    std::string xml =
        gasket_xml(R"(name="&lt;&quot;" gamma_threshold="0.02" highlight_power="0.5" palette_mode="linear")",
                   R"(twintrian="0.25" separation="1" separation_x="0.123456789")");
    xml.insert(xml.rfind("</flame>"), R"(<symmetry kind="3"/><color index="1" rgba="200 100 4 51"/>)");
    const Flame given = FlameFile::open(folder.write("given", xml)).flame(0);
    const Flame printed = ours("genome", "clone_all=../given").flames().at(0);
    EXPECT_EQ(printed.info.name, "<\"");
    EXPECT_EQ(numbers_of(printed), numbers_of(given));
    EXPECT_TRUE(printed.first_layer().xforms[0].variations == given.first_layer().xforms[0].variations);
    EXPECT_TRUE(printed.first_layer().palette == given.first_layer().palette);

    folder.write("repeated", gasket_xml("", R"(linear#1#="0.5")"));
    EXPECT_THAT(family_tree(ours("genome", "clone_all=../repeated")), HasSubstr("(xform)")) << "it must be legal XML";
}

TEST_F(DropIn, WhatIsNotHonouredGetsAWarning) {
    const Outcome quiet = ours("render", "verbose=0 earlyclip=0 pixel_aspect=1.0 nstrips=1");
    EXPECT_EQ(quiet.err, "");
    EXPECT_EQ(ours("animate", "verbose=0 fields=0 frame=0 qs=0.1").err, "");
    folder.write("odd", gasket_xml("", R"(unheard_of="1")"));
    EXPECT_THAT(ours("render", "in=../odd").err, HasSubstr("odd:2: ignoring unheard_of"));
    EXPECT_THAT(ours("genome", "rotate=../odd").err, HasSubstr("odd:2: Kiln does not support unheard_of"));
    const std::map<std::string, std::vector<std::string>> cases{
        {"render", {"earlyclip", "pixel_aspect", "apo_palette", "insert_palette", "nstrips"}},
        {"animate", {"fields", "earlyclip"}},
        {"genome", {"avg", "black", "white"}}};
    for (const auto& [name, variables] : cases) {
        std::string all = "tries=1 frame=0";
        for (const std::string& variable : variables) all += ' ' + variable + "=2";
        const Outcome outcome = ours(name, all);
        EXPECT_EQ(outcome.status, 0);
        for (const std::string& variable : variables)
            EXPECT_THAT(outcome.err, HasSubstr(variable + " is not honoured"));
    }
}

TEST_F(DropIn, ABadFlameFailsTheRunButNotTheOthers) {
    folder.write("mixed", gasket_xml(R"(name="../up")") + gasket_xml(R"(scale="x")") + gasket_xml());
    const Outcome outcome = ours("render", "in=../mixed name_enable=1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("mixed:4: scale"));
    EXPECT_EQ(outcome.names(), ".._up.png 00002.png ");
}

TEST_F(DropIn, RefusesLayersAndSeveralFinalXforms) {
    folder.write("layered", layered_xml);
    EXPECT_THAT(ours("render", "in=../layered").err, HasSubstr("layered:1: flam3 has no layers"));
    folder.write("finals", "<flame><xform weight='1'/><finalxform/>\n<finalxform/></flame>");
    EXPECT_THAT(ours("genome", "clone=../finals").err, HasSubstr("finals:2: flam3 allows one final xform"));
}

TEST_F(DropIn, ReplacesNoWorkUnlessForced) {
    folder.write("twins", gasket_xml(R"(name="a")") + gasket_xml(R"(name="a")"));
    folder.write("frame00000.png.flam3", "<flame name=\"edited\"/>");
    const std::string first = read_file(folder / "first", 1 << 20);
    for (const auto& [name, variables] :
         std::initializer_list<std::pair<const char*, const char*>>{{"render", "in=../first out=../first"},
                                                                    {"render", "in=../second out=../first"},
                                                                    {"render", "out=all.png"},
                                                                    {"render", "in=../twins name_enable=1"},
                                                                    {"animate", "out=all.png"},
                                                                    {"animate", "frame=0 out=../both"},
                                                                    {"animate", "prefix=../frame write_genome=1"}}) {
        const Outcome outcome = ours(name, fmt::format("qs=1e8 {}", variables));
        EXPECT_EQ(outcome.status, 1) << variables;
        EXPECT_THAT(outcome.err, HasSubstr("force=1 allows that")) << variables;
    }
    EXPECT_EQ(read_file(folder / "first", 1 << 20), first);
    EXPECT_EQ(ours("render", "out=all.png force=1").names(), "all.png ");
    EXPECT_EQ(ours("render", "out=/dev/stdout format=ppm").out.size(), 2 * (13 + 3 * 48 * 32));
    for (int run = 0; run < 2; ++run) EXPECT_EQ(ours("animate", "frame=0 prefix=../again write_genome=1").status, 0);
}

TEST_F(DropIn, IgnoresWhatFlam3Ignores) {
    const auto picture = [&](const std::string& settings, const std::string& enabled) {
        std::string xml = gasket_xml(settings);
        folder.write("a", xml.insert(xml.rfind("</flame>"), "<finalxform swirl=\"1\" " + enabled + "/>"));
        return ours("render", "in=../a format=ppm isaac_seed=1 qs=0.1").files.at("00000.ppm");
    };
    const std::string plain = picture("", "");
    for (const char* settings : {R"(cam_zoom="2")", R"(fuse="1" sub_batch_size="3" rand_range="9")",
                                 R"(version="Apophysis 7x" new_linear="1" cam_pitch="1")", R"(flam3h_hsv="0.3 1 1")"})
        EXPECT_TRUE(picture(settings, "") == plain) << settings;
    EXPECT_TRUE(picture("", R"(enabled="0")") == plain);
}

TEST_F(DropIn, PicturesLeakNoNotesAndNamesNoControlCodes) {
    folder.write("a", gasket_xml(R"(name="a&#x9b;&#x202e;b" nick="Ada" notes="secret")"));
    const Outcome outcome = ours("render", "in=../a format=jpg name_enable=1");
    ASSERT_EQ(outcome.names(), "a\uFFFD\uFFFDb.jpg ");
    EXPECT_THAT(outcome.files.begin()->second, testing::AllOf(HasSubstr("Ada"), testing::Not(HasSubstr("secret"))));
}

TEST_F(DropIn, ASeedGivesTheSameFrameAloneAndInABatch) {
    const std::string common = "isaac_seed=x format=ppm ";
    const std::string frame = ours("animate", common).files.at("00000.ppm");
    EXPECT_EQ(ours("animate", common + "time=0 out=/dev/stdout").out, frame);
    EXPECT_NE(ours("animate", "format=ppm").files.at("00000.ppm"), frame);
}

TEST_F(DropIn, CommentsDescribeTheRender) {
    // A third of the steps fling the point away, and are tried again: half a bad point for each good one.
    folder.write("wild", gasket_xml("", R"(coefs="1 0 0 1 1e12 0")"));
    const std::string png = ours("render", "in=../wild qs=2 ss=0.5").files.at("00000.png");
    EXPECT_NEAR(std::atof(&png.at(png.find("flam3_error_rate") + 17)), 0.5, 0.03);
    const Flame flame = FlameFile::parse(png, "the picture").flame(0);
    EXPECT_EQ(std::tuple(flame.camera.width, flame.sampling.quality, flame.sampling.temporal_samples),
              std::tuple(24, 120.0, 1));
}

TEST_F(DropIn, IsNotTakenForFlam3) {
    EXPECT_THAT(ours("genome", "", "--version").out, testing::StartsWith("FLAM3-LNX-3.1.1-Kiln"));
    EXPECT_EQ(ours("genome", "", "x").status, 255);
    EXPECT_EQ(ours("render", "", "x").status, 0);

    const auto real = find_real_flam3("flam3-render");
    const std::string path = std::getenv("PATH");
    fs::create_symlink(program_folder() / "flam3/flam3-render", folder / "flam3-render");
    setenv("PATH", fmt::format("{}:{}/flam3:{}", folder.path().string(), program_folder().string(), path).c_str(), 1);
    EXPECT_EQ(find_real_flam3("flam3-render"), real);
    setenv("PATH", path.c_str(), 1);
}

} // namespace
} // namespace kiln::test
