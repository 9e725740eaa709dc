// Many files and folders in one run of `kiln render` or `kiln info`.

#include "apps/cli/program.hpp"

namespace kiln::test {
namespace {

class ManyFiles : public KilnProgram {
protected:
    using Files = std::set<std::string>;

    ManyFiles() {
        for (const char* name : {"in/deep/er", "in/.hidden", "empty"})
            std::filesystem::create_directories(folder / name);
        folder.write("in/pack.flame",
                     gasket_xml(R"(name="one")") + gasket_xml(R"(name="odd")", R"(no_such_thing="1")") + gasket_xml());
        folder.write("in/deep/er/Sheep.FLAM3", gasket_xml(R"(rotate="90")"));
        for (const char* ignored : {"in/notes.txt", "in/._pack.flame", "in/pack.flame~", "in/.hidden/a.flame"})
            folder.write(ignored, "no flame");
        std::filesystem::create_directory_symlink("..", folder / "in/deep/loop");
    }
};

TEST_F(ManyFiles, AreRenderedPastEveryKindOfFault) {
    folder.write("cut.flame", "<flame");
    std::filesystem::create_directories(folder / "out");
    folder.write("out/pack-2.png", gasket_xml());
    const Outcome outcome = kiln("render absent.flame in cut.flame empty gasket.flame -o out --stats stats.json");
    EXPECT_EQ(outcome.status, 1);
    for (const char* part : {"absent.flame: ", "in/pack.flame:5: Kiln does not support no_such_thing", "cut.flame:1: ",
                             "empty: the folder has no", "out/pack-2.png: it would replace a flame file"})
        EXPECT_TRUE(has(outcome.err, part));
    EXPECT_TRUE(outcome.err.ends_with("wrote 3 of 6 pictures; 2 inputs could not be used\n")) << outcome.err;
    EXPECT_EQ(files_in("out"), (Files{"deep", "gasket.png", "pack-one.png", "pack-2.png"}));
    EXPECT_EQ(text("out/pack-2.png"), gasket_xml());
    EXPECT_EQ(json("stats.json").at("pictures").at(0).at("input"), "in/deep/er/Sheep.FLAM3");

    succeed("render in/deep/er/Sheep.FLAM3 -o alone.png");
    EXPECT_EQ(text("alone.png"), text("out/deep/er/Sheep.png"));
}

TEST_F(ManyFiles, GetNamesOfTheirOwnHoweverManyAPatternMatches) {
    folder.write("in/gasket.flame", gasket_xml());
    succeed("render gasket.flame in/gasket.flame gasket.flame in/pack.flame --flame 0 -o a");
    EXPECT_EQ(files_in("a"), (Files{"gasket.png", "gasket-0.png", "gasket-0-0.png", "pack-one.png"}));
    succeed("render in/p*.flame --ignore-unknown -o b/");
    EXPECT_EQ(files_in("b"), (Files{"pack-one.png", "pack-odd.png", "pack-2.png"}));
    succeed("render in/deep -o b/x.jpg");
    EXPECT_EQ(files_in("b/er"), Files{"x-Sheep.jpg"});

    expect_failure("render a/gasket.png a/pack-one.png -o a", 1, "which is an input");
    expect_failure("render in -o c --checkpoint c.kiln", 2, "a checkpoint holds one flame");
    expect_failure("render empty -o c", 1, "wrote 0 of 0 pictures; 1 input could not be used");
}

TEST_F(ManyFiles, AreListedAsJson) {
    folder.write("bad.flame", gasket_xml("name=\"&#9;\xC3\xA9\" gamma=\"x\""));
    succeed("render gasket.flame --checkpoint c.kiln");
    const Outcome outcome = kiln("info --json in/pack.flame absent.flame bad.flame c.kiln in/deep");
    EXPECT_EQ(outcome.status, 1);
    const auto files = nlohmann::json::parse(outcome.out).at("files");
    ASSERT_EQ(files.size(), 5U);
    const auto &good = files[0]["flames"][0], &odd = files[0]["flames"][1], &bad = files[2]["flames"][0];
    EXPECT_EQ(good["name"], "one");
    EXPECT_EQ(good["size"], (nlohmann::json{{"width", 48}, {"height", 32}}));
    EXPECT_EQ(good["variations"], nlohmann::json{"linear"});
    EXPECT_EQ(good["look"], "flam3");
    EXPECT_EQ(good["can_be_drawn"], true);
    EXPECT_EQ(odd["can_be_drawn"], false);
    EXPECT_EQ(odd["unsupported"][0]["name"], "no_such_thing");
    EXPECT_TRUE(has(files[1]["error"], "absent.flame"));
    EXPECT_EQ(bad["name"], "\t\xC3\xA9");
    EXPECT_EQ(bad["can_be_drawn"], false);
    EXPECT_TRUE(has(bad["error"], "bad.flame:1: "));
    EXPECT_EQ(files[3]["quality_held"], 60);
    EXPECT_EQ(files[4]["file"], "in/deep/er/Sheep.FLAM3");
    EXPECT_EQ(kiln("info --json --variations").status, 2);
}

} // namespace
} // namespace kiln::test
