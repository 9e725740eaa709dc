// Rearranging a pack, its undo, and saving it in the background.

#include "apps/viewer/desktop.hpp"
#include "apps/viewer/document/pack_edits.hpp"
#include "apps/viewer/saving.hpp"
#include "apps/viewer/state/document_controller.hpp"
#include "util/encoding.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <random>

namespace kiln::viewer {
namespace {

std::string tiny_flame(const std::string& name) {
    return "<flame name='" + name + "'><xform weight='1.0' linear='1'/></flame>";
}

std::string names_of(const Document& document) {
    std::string names;
    for (std::size_t index = 0; index < document.size(); ++index) names += document.name(index) + ';';
    return names;
}

void rename_flame(Document& document, std::size_t index, const std::string& name) {
    document.select(index);
    document.editor().edit("Rename", [&](Flame& flame) { flame.info.name = name; });
    document.editor().finish_step();
}

class Pack : public testing::Test {
protected:
    std::string saved() const { return read_file(path, 1 << 20); }

    test::ScratchFolder folder;
    const std::string a = tiny_flame("a"), b = tiny_flame("b"), c = tiny_flame("c");
    const std::string text = "<pack>\r\n " + a + "\r\n <!-- on b -->\r\n " + b + "\r\n " + c + "\r\n</pack>\r\n";
    std::filesystem::path path = folder.write("pack.flame", text);
    Document document = Document::open(path);
};

TEST_F(Pack, ASaveChangesOnlyWhatWasMovedAddedOrDeleted) {
    document.select(1);
    move_flames(document, 3);
    ASSERT_TRUE(test::save(document));
    EXPECT_EQ(saved(), "<pack>\r\n " + a + "\r\n " + c + "\r\n <!-- on b -->\r\n " + b + "\r\n</pack>\r\n");
    document.undo();
    ASSERT_TRUE(test::save(document));
    EXPECT_EQ(saved(), text);

    document.select(2);
    delete_flames(document);
    add_flames(document, "Paste", flames_in(FlameFile::parse(tiny_flame("d"), "pasted")));
    ASSERT_TRUE(test::save(document));
    EXPECT_EQ(saved(), std::string(text).replace(text.find(c), c.size(), tiny_flame("d")));
}

TEST_F(Pack, ALoneFlameGetsAParentAndKeepsItsEncoding) {
    for (const std::string encoding : {"UTF-8", "UTF-16LE", "windows-1251"}) {
        const std::string start = "<?xml version='1.0' encoding='" + encoding + "'?>\n";
        Document lone = Document::open(folder.write("pack.flame", encode(start + a + '\n', encoding)));
        add_flames(lone, "Paste", flames_in(FlameFile::parse(tiny_flame("Огонь"), "pasted")));
        ASSERT_TRUE(test::save(lone));
        EXPECT_EQ(decode(saved(), encoding), start + "<flames>\n" + a + '\n' + tiny_flame("Огонь") + "\n</flames>\n");
    }
}

TEST_F(Pack, RefusesToLoseItsLastGoodFlame) {
    add_flames(document, "Add", flames_in(FlameFile::parse("<flame><xform weight='x'/></flame>", "bad")));
    for (const std::vector<std::size_t>& marked : {std::vector<std::size_t>{0, 2, 3}, {0, 1, 2, 3}}) {
        document.mark(marked);
        EXPECT_THROW(delete_flames(document), Error);
    }
    document.mark({1});
    delete_flames(document);
    EXPECT_EQ(names_of(document), "a;b;c;");
}

TEST_F(Pack, AnyEditsCanBeSavedRecoveredUndoneAndRedone) {
    std::mt19937 random(1);
    const auto recovery = RecoveryFile::create(folder / "state");
    for (int step = 0; step < 60; ++step) {
        document.select(random() % document.size());
        switch (random() % 6) {
        case 0: duplicate_flames(document); break;
        case 1: move_flames(document, random() % (document.size() + 1)); break;
        case 2: document.size() > 1 ? delete_flames(document) : duplicate_flames(document); break;
        case 3:
            ASSERT_TRUE(test::save(document));
            ASSERT_EQ(names_of(Document::open(path)), names_of(document));
            break;
        default: rename_flame(document, document.index(), std::to_string(step));
        }
        if (!document.modified()) continue;
        recovery->store(document.unsaved_work());
        const Document restored = Document::restore(recovery->load());
        ASSERT_EQ(names_of(restored), names_of(document));
        ASSERT_EQ(restored.path(), path);
    }
    const std::string last = names_of(document);
    while (document.to_undo().number) document.undo();
    EXPECT_EQ(names_of(document), "a;b;c;");
    while (document.to_redo().number) document.redo();
    EXPECT_EQ(names_of(document), last);
}

TEST_F(Pack, AnEditTakesThePlaceOfAnUndoneStep) {
    delete_flames(document);
    document.undo();
    rename_flame(document, 0, "kept");
    document.undo();
    document.redo();
    EXPECT_EQ(names_of(document), "kept;b;c;");
    EXPECT_EQ(document.to_redo().name, "");
}

TEST_F(Pack, AChangeOnDiskKeepsEditsThatMovedAndAsksAboutANewOrder) {
    rename_flame(document, 1, "mine");
    folder.write("pack.flame", tiny_flame("new") + a + b + c);
    ASSERT_TRUE(test::save(document));
    EXPECT_EQ(names_of(Document::open(path)), "new;a;mine;c;");

    delete_flames(document);
    folder.write("pack.flame", c + a);
    EXPECT_FALSE(test::save(document));
    document.reload(Document::open(path));
    EXPECT_EQ(names_of(document), "c;a;");
    EXPECT_FALSE(document.modified());
    document.undo();
    EXPECT_EQ(names_of(document), "new;a;c;");
}

TEST_F(Pack, ABackgroundSaveDropsNoEditAndNoFailureAndLeavingWaitsForIt) {
    UiQueue queue([] {});
    Messages messages;
    DocumentController pack(path, "", queue, messages);
    pack.on_saved = [] {};
    const auto await_save = [&] {
        test::eventually("the save ends", [&] { return queue.run_pending(), !pack.saving(); });
    };
    bool has_left = false;

    rename_flame(pack.document(), 0, "first");
    pack.save();
    rename_flame(pack.document(), 0, "second");
    pack.leave([&] { has_left = true; });
    EXPECT_FALSE(pack.asking_to_save());
    await_save();
    EXPECT_EQ(names_of(Document::open(path)), "first;b;c;");
    EXPECT_TRUE(pack.asking_to_save());

    pack.save({folder / "absent/pack.flame"});
    await_save();
    ASSERT_EQ(messages.alerts.size(), 1U);
    EXPECT_TRUE(messages.alerts[0].starts_with("Not saved: "));
    EXPECT_TRUE(pack.document().modified());

    pack.save();
    delete_flames(pack.document());
    pack.save();
    pack.leave([&] { has_left = true; });
    EXPECT_FALSE(has_left);
    await_save();
    EXPECT_TRUE(has_left);
    EXPECT_EQ(names_of(Document::open(path)), "b;c;");
}

} // namespace
} // namespace kiln::viewer
