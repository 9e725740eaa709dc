#include "apps/viewer/document/file_watch.hpp"
#include "apps/viewer/document/recovery.hpp"
#include "apps/viewer/flames.hpp"
#include "apps/viewer/saving.hpp"
#include "support/folders.hpp"
#include "support/picture_bytes.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

namespace kiln::viewer {
namespace {

using test::Gasket;
using test::save;

std::string contents_of(const std::filesystem::path& path) { return read_file(path, 1 << 20); }

void set_brightness(Document& document, std::size_t index, double brightness) {
    document.select(index);
    document.editor().edit("Brightness", [=](Flame& flame) { flame.tone.brightness = brightness; });
    document.editor().finish_step();
}

class Saving : public testing::Test {
protected:
    std::vector<double> brightnesses(const std::string& name = "pack.flame") const {
        const FlameFile file = FlameFile::open(folder / name);
        std::vector<double> found(file.size());
        for (std::size_t index = 0; index < file.size(); ++index) found[index] = file.flame(index).tone.brightness;
        return found;
    }

    test::ScratchFolder folder;
    std::string middle = "<!-- mine -->\n" + Gasket{.name = "b"}.xml();
    std::filesystem::path path =
        folder.write("pack.flame", "<pack by='me'>" + Gasket{.name = "a", .more_variations = R"(note="kept")"}.xml() +
                                       middle + Gasket{.name = "c"}.xml() + "</pack>");
    Document document = Document::open(path);
};

TEST_F(Saving, WritesEveryEditedFlameAndLeavesTheRest) {
    set_brightness(document, 0, 1);
    set_brightness(document, 2, 3);
    document.editor().set_solo(0);
    EXPECT_EQ(document.unsaved_work().places, (std::vector<std::size_t>{0, 2}));
    ASSERT_TRUE(save(document));
    EXPECT_FALSE(document.modified());
    EXPECT_EQ(brightnesses(), (std::vector<double>{1, 4, 3}));
    const std::string text = contents_of(path);
    for (const std::string& part : {middle, std::string("<pack by='me'>"), std::string(R"(note="kept")")})
        EXPECT_NE(text.find(part), std::string::npos) << part;
    EXPECT_EQ(text.find(R"(opacity="0")"), std::string::npos);
}

TEST_F(Saving, TakesInOthersChangesOrElseStops) {
    Document other = Document::open(path);
    set_brightness(document, 0, 1);
    set_brightness(other, 1, 2);
    ASSERT_TRUE(save(other));
    ASSERT_TRUE(save(document));
    EXPECT_EQ(brightnesses(), (std::vector<double>{1, 2, 4}));

    set_brightness(other, 0, 9);
    EXPECT_FALSE(save(other));
    EXPECT_EQ(brightnesses(), (std::vector<double>{1, 2, 4}));
    other.reload(Document::open(path));
    EXPECT_EQ(other.flame()->tone.brightness, 1);
    EXPECT_FALSE(other.modified());
    other.undo();
    EXPECT_EQ(other.flame()->tone.brightness, 9);

    folder.write("pack.flame", "half writ");
    EXPECT_FALSE(save(other));
    ASSERT_TRUE(save(other, {.overwrite = true}));
    EXPECT_EQ(brightnesses(), (std::vector<double>{9, 2, 4}));
}

TEST_F(Saving, OneFlameOfManyLeavesNoEditBehind) {
    set_brightness(document, 0, 1);
    set_brightness(document, 2, 3);
    EXPECT_THROW(save(document, {path, true}), Error);
    save(document, {folder / "copy.flame", true});
    EXPECT_EQ(brightnesses("copy.flame"), std::vector<double>{3});
    EXPECT_EQ(document.path(), path);
    EXPECT_THROW(save(document, {folder / "absent/all.flame", false}), Error);
    EXPECT_TRUE(document.modified(0) && document.modified(2));

    set_brightness(document, 0, 4);
    document.select(2);
    save(document, {folder / "alone.flame", true});
    document.editor().undo();
    ASSERT_TRUE(save(document));
    EXPECT_EQ(brightnesses("alone.flame"), std::vector<double>{4});
}

TEST_F(Saving, NeverTurnsAPictureIntoXml) {
    write_image(folder / "picture.png", Image{1, 1, {0, 0, 0, 255}}, test::with_genome(Gasket{}.xml()));
    const std::string png = contents_of(folder / "picture.png");
    const std::filesystem::path disguised = folder.write("picture.flame", png);
    Document picture = Document::open(disguised);
    EXPECT_FALSE(picture.saves_in_place());
    EXPECT_THROW(save(picture, {.overwrite = true}), Error);
    EXPECT_THROW(save(picture, {disguised, true}), Error);
    for (const char* name : {"new.PNG", "new.bmp", "new.tga"})
        EXPECT_THROW(save(picture, {folder / name, true}), Error) << name;
    EXPECT_EQ(contents_of(disguised), png);
}

TEST_F(Saving, KeepsThePreviousFile) {
    const std::filesystem::path link = folder / "link.flame";
    std::filesystem::create_symlink(path, link);
    Document linked = Document::open(link);
    for (const double brightness : {1, 2}) {
        const std::string previous = contents_of(path);
        set_brightness(linked, 0, brightness);
        ASSERT_TRUE(save(linked));
        EXPECT_EQ(contents_of(folder / "pack.flame~"), previous);
        EXPECT_EQ(brightnesses().front(), brightness);
    }
}

TEST_F(Saving, NeverTurnsAnArchiveIntoXml) {
    // A gzip file of one uncompressed block.
    using namespace std::string_literals;
    const std::string gzip = "\x1F\x8B\x08\x00\x00\x00\x00\x00\x00\x03\x01\x22\x00\xDD\xFF"
                             "<flame><xform weight='1'/></flame>"
                             "\x52\x9D\x2B\x61\x22\x00\x00\x00"s;
    Document packed = Document::open(folder.write("packed.flame", gzip));
    set_brightness(packed, 0, 2);
    EXPECT_FALSE(packed.saves_in_place());
    EXPECT_THROW(save(packed, {.overwrite = true}), Error);
    EXPECT_THROW(save(packed, {folder / "packed.flame", false}), Error);
    EXPECT_EQ(contents_of(folder / "packed.flame"), gzip);
    save(packed, {folder / "plain.flame", false});
    EXPECT_EQ(contents_of(folder / "plain.flame"), "<flame brightness=\"2\"><xform weight='1'/></flame>");
}

TEST_F(Saving, ChangesOneNumberEvenAfterACrash) {
    const auto text = [](std::string_view symmetry) {
        return fmt::format("<?xml version='1.0' encoding='windows-1251'?>\r\n<flame name='\xCE\xE3\xEE\xED\xFC' "
                           "version='Apophysis 7x' passes='3'><!-- mine --><xform weight='1' symmetry='{}' /></flame>",
                           symmetry);
    };
    Document edited = Document::open(folder.write("old.flame", text("0.50")));
    edited.editor().edit("Speed", [](Flame& flame) { flame.first_layer().xforms[0].colour_speed = 0.1; });
    const auto recovery = RecoveryFile::create(folder / "state");
    recovery->store(edited.unsaved_work());
    Document restored = Document::restore(recovery->load());
    ASSERT_TRUE(save(restored));
    EXPECT_EQ(contents_of(folder / "old.flame"), text("0.8"));

    std::filesystem::remove(folder / "old.flame");
    EXPECT_NE(Document::restore(recovery->load()).at(0).xml().find("<!-- mine --><xform weight='1' symmetry='0.8' />"),
              std::string::npos);
}

TEST_F(Saving, WorkIsOfferedOnlyOnceItsViewerHasGoneAndOnlyToOne) {
    const std::filesystem::path state = folder / "state";
    set_brightness(document, 2, 3);
    auto running = RecoveryFile::create(state), crashed = RecoveryFile::create(state);
    running->store(document.unsaved_work());
    set_brightness(document, 1, 2);
    crashed->store(document.unsaved_work());
    EXPECT_FALSE(RecoveryFile::claim(state));

    crashed.reset();
    auto claimed = RecoveryFile::claim(state);
    ASSERT_TRUE(claimed);
    EXPECT_FALSE(RecoveryFile::claim(state));
    Document restored = Document::restore(claimed->load());
    ASSERT_TRUE(save(restored));
    EXPECT_EQ(brightnesses(), (std::vector<double>{4, 2, 3}));

    // The file is no longer the one that the work was done on.
    const Document alone = Document::restore(claimed->load());
    EXPECT_TRUE(alone.path().empty() && alone.modified());
    EXPECT_EQ(alone.read(1).tone.brightness, 3);

    claimed->discard();
    running->store({});
    claimed.reset();
    running.reset();
    EXPECT_TRUE(std::filesystem::is_empty(state));
}

TEST(ViewerDocument, ABadFlameHidesNoOther) {
    const std::string bad = Gasket{.name = "bad", .more_variations = R"(julia="x")"}.xml();
    Document document(FlameFile::parse(bad + Gasket{.name = ""}.xml(), "pack"), "pack", {});
    EXPECT_EQ(document.name(document.index()), "Flame 1");
    EXPECT_TRUE(document.skipped_flame_error().starts_with("pack:3: ")) << document.skipped_flame_error();
    const auto shown = document.flame();
    EXPECT_THROW(document.select(0), InputError);
    EXPECT_EQ(document.flame(), shown);
    EXPECT_THROW(Document(FlameFile::parse(bad, "pack"), "pack", {}), Error);
}

TEST(ViewerDocument, AChangedFileIsReportedOnceItIsStill) {
    const test::ScratchFolder folder;
    FileWatch watch(folder.write("watched", "a"));
    EXPECT_FALSE(watch.changed());
    for (const char* growing : {"ab", "abc"}) {
        folder.write("watched", growing);
        EXPECT_FALSE(watch.changed());
    }
    EXPECT_TRUE(watch.changed());
    EXPECT_FALSE(watch.changed());
}

} // namespace
} // namespace kiln::viewer
