// Steps about a pivot, several xforms at once, the clipboard, layers, curves, controls and saved palettes.

#include "flame/editing/controls.hpp"
#include "flame/editing/editor.hpp"
#include "flame/editing/palette_saving.hpp"
#include "flame/editing/tone_curves.hpp"
#include "flame/editing/transfer.hpp"
#include "flame/editing/variations.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/io/attributes.hpp"
#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/settings.hpp"
#include "support/folders.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"

#include <gtest/gtest.h>

#include <set>

namespace kiln::editing {
namespace {

using Selection = std::vector<std::size_t>;

/// The xforms that may follow one.
Selection followers_of(const Editor& editor, std::size_t from) {
    Selection found;
    for (std::size_t to = 0; to < editor.layer().xforms.size(); ++to)
        if (xaos(editor.layer(), from, to) != 0) found.push_back(to);
    return found;
}

/// A gasket whose xform 0 is linked to an xform 3, with both of those selected.
Editor with_selected_link() {
    Editor editor(starting_flame());
    editor.add_linked_xform();
    editor.select_several(Selection{0, 3});
    return editor;
}

Flame gasket_of(SourceApp app) { return converted(starting_flame(), app); }

TEST(ExactSteps, TurnAndScaleTheWholeTriangleAboutThePivot) {
    const Affine<double> affine{0.5, 0.25, 3, -1, 2, 1};
    EXPECT_EQ(transformed(affine, rotated({}, 90), {1, 1}), (Affine<double>{1, -2, 1, 0.5, 0.25, 3}));
    EXPECT_EQ(transformed(affine, scaled({}, -2, 1), {1, 0}), (Affine<double>{-1, -0.5, -3, -1, 2, 1}));
    EXPECT_EQ(transformed(affine, {1, 0, 0.5, 0, 1, -1}, {7, 9}), (Affine<double>{0.5, 0.25, 3.5, -1, 2, 0}));
    const Affine<double> odd{1, 0, 0.1, 0, 1, 1.0 / 3};
    EXPECT_EQ(transformed(odd, rotated({}, 17), odd({0, 0})), rotated(odd, 17));
}

TEST(SeveralXforms, AreEditedTogetherAndStaySelectedAsTheyMove) {
    Editor editor(starting_flame());
    editor.select_several(Selection{2, 0});
    editor.edit_selection("Weight", [](Xform& xform) { xform.weight = 7; });
    editor.move_xform(0, 1);
    EXPECT_EQ(editor.selection(), (Selection{1, 2}));
    EXPECT_EQ(editor.selected(), 1U);
    for (const std::size_t index : {0, 1, 2}) EXPECT_EQ(editor.layer().xforms[index].weight, index == 0 ? 0.5 : 7);
    editor.select_several(Selection{0, 1, 2});
    EXPECT_THROW(editor.delete_xform(), Error);
}

TEST(SeveralXforms, ADuplicatedLinkIsALinkOfItsOwn) {
    Editor editor = with_selected_link();
    editor.duplicate_xform();
    EXPECT_EQ(editor.selection(), (Selection{4, 5}));
    EXPECT_EQ(followers_of(editor, 0), Selection{3});
    EXPECT_EQ(followers_of(editor, 4), Selection{5});
    for (const std::size_t from : {1, 2, 3, 5}) EXPECT_EQ(followers_of(editor, from), (Selection{0, 1, 2, 4}));
    editor.delete_xform();
    EXPECT_TRUE(*editor.flame() == *with_selected_link().flame());
}

TEST(XformClipboard, CarriesALinkIntoAFlameThatHasItsOwn) {
    const Editor source = with_selected_link();
    Editor target = with_selected_link();
    target.add_xforms("Paste", xforms_in_text(xforms_as_text(source.layer(), source.selection(), SourceApp::flam3),
                                              SourceApp::flam3));
    EXPECT_EQ(followers_of(target, 0), Selection{3});
    EXPECT_EQ(followers_of(target, 4), Selection{5});
    for (const std::size_t from : {1, 2, 3, 5}) EXPECT_EQ(followers_of(target, from), (Selection{0, 1, 2, 4}));
    EXPECT_EQ(target.layer().xforms[4].affine, source.layer().xforms[0].affine);

    target.select(0);
    target.edit_selection("Paste over", [&](Xform& xform) { assign_xform(xform, source.layer().xforms[1]); });
    EXPECT_EQ(followers_of(target, 0), Selection{3});
    EXPECT_EQ(target.xform().opacity, 0);
    EXPECT_EQ(target.xform().affine, source.layer().xforms[1].affine);
}

TEST(XformClipboard, TakesBareElementsAndRefusesWhatItCannotCarry) {
    const auto bare =
        xforms_in_text(R"( <xform weight="2" julian="1" julian_power="5" chaos="0 0 1"/>)", SourceApp::apophysis);
    ASSERT_EQ(bare.size(), 1U);
    EXPECT_EQ(bare[0].variations.at(0).parameters.at(0), 5);
    EXPECT_TRUE(bare[0].xaos.empty());
    EXPECT_THROW(xforms_in_text("a shopping list", SourceApp::flam3), Error);
    EXPECT_THROW(xforms_in_text(R"(<xform weight="1" no_such_plugin="1"/>)", SourceApp::flam3), Error);
}

TEST(Converting, GivesTheProgramsLookOrNamesWhatItLacks) {
    Flame flame = starting_flame();
    for (const char* name : {"pre_blur", "splits"})
        add_variation(flame.first_layer().xforms[0], search_variations(name, SourceApp::flam3).at(0).variation);
    flame.first_layer().xforms[0].variations.back().parameters.at(1) = 0.125;
    for (const Look look : resolved_looks) {
        const Flame read = Flame::parse(to_xml(converted(flame, values_of(look).app)));
        EXPECT_EQ(look_of(read), look);
        EXPECT_EQ(read.first_layer().xforms[0].variations.at(2).parameters.at(1), 0.125);
    }
    add_variation(flame.first_layer().xforms[0], search_variations("pre_julian", SourceApp::flam3).at(0).variation);
    EXPECT_THROW(converted(flame, SourceApp::jwildfire), Error);
}

TEST(LayerEditing, AddsAndDeletesLayersWithUndo) {
    EXPECT_THROW(Editor(starting_flame()).add_layer(starting_flame().first_layer()), Error);
    Editor editor(gasket_of(SourceApp::jwildfire));
    EXPECT_THROW(editor.delete_layer(), Error);
    editor.add_layer(editor.layer());
    EXPECT_EQ(editor.layer_index(), 1U);
    editor.add_xform();
    editor.adjust_palette("Hue", {.hue = 0.25});
    const Flame two = *editor.flame();
    EXPECT_THROW(converted(two, SourceApp::fractorium), Error);
    EXPECT_TRUE(Flame::parse(to_xml(two)).layers == two.layers);

    editor.select_layer(0);
    editor.delete_layer();
    EXPECT_TRUE(editor.flame()->layers == std::vector{two.layers[1]});
    EXPECT_EQ(editor.colouring().adjustment.hue, 0.25);
    editor.undo();
    EXPECT_TRUE(*editor.flame() == two);
}

TEST(ToneCurveEditing, ChangesOneCurveWhichAFileThenHolds) {
    for (const Look look : {Look::apophysis, Look::fractorium, Look::jwildfire}) {
        Flame flame = gasket_of(values_of(look).app);
        if (values_of(look).has_radial_filter) flame.tone.mixer.mode = ChannelMixer::Mode::full;
        const Tone before = flame.tone;
        const ToneCurve curve = tone_curves_of(flame.tone, look).at(2);
        std::vector<Point> points = curve.points(flame.tone);
        move_curve_point(curve, points, 1, {5, 0.75});
        curve.set_points(flame.tone, points);

        const std::vector<Point> read = curve.points(Flame::parse(to_xml(flame)).tone);
        EXPECT_EQ(read.at(1).y, 0.75);
        EXPECT_LT(read.at(1).x, read.at(2).x);
        EXPECT_TRUE(!curve.own || flame.tone.curves.blue == straight_curve());
        curve.reset(flame.tone);
        EXPECT_TRUE(flame.tone == before);
    }
}

/// A value other than the control's own, which also opens any controls that depend on it.
Control::Value other_value(const Control& control) {
    if (control.range.kind == Control::Kind::colour)
        return Rgb{double(control.label[0] % 2), double(control.label[0] / 2 % 2), 1 - std::get<Rgb>(control.value)[2]};
    const double value = std::get<double>(control.value);
    if (control.range.kind == Control::Kind::toggle) return 1 - value;
    if (control.range.kind == Control::Kind::choice)
        return value == 2 ? 1 : std::min(2.0, double(control.choices.size()) - 1);
    return control.range.kind == Control::Kind::whole || value > 10 ? value + 1 : value + 0.75;
}

TEST(Controls, ReachEverySettingOfAStillAndTheFileHoldsEach) {
    std::set<std::string> changed;
    for (const Look look : resolved_looks) {
        Flame flame = gasket_of(values_of(look).app);
        flame.first_layer().palette = Palette(256);
        for (int number = 0; number <= int(ControlGroup::colour_modifiers); ++number) {
            const auto group = ControlGroup(number);
            for (std::size_t index = 0; index < controls_of(group, flame, look).size(); ++index) {
                const Flame before = flame;
                const Control control = controls_of(group, flame, look)[index];
                set_control(group, flame, look, {}, control.label, other_value(control));
                EXPECT_FALSE(flame == before) << control.label;
                const std::vector<Attribute> old = attributes_of(before);
                for (const Attribute& attribute : attributes_of(flame))
                    if (std::ranges::count(old, attribute) == 0) changed.insert(attribute.name);
            }
            flame.first_layer().visible = true;
            EXPECT_EQ(to_xml(Flame::parse(to_xml(flame))), to_xml(flame)) << name_of(look) << ", group " << number;
        }
    }
    // The animation has these, and only a point symmetry, which the loop above does not choose, has an order.
    changed.insert({"time", "frame", "frame_count", "fps", "temporal_samples", "temporal_filter_type",
                    "temporal_filter_width", "temporal_filter_exp", "post_symmetry_order"});
    const auto expect_changed = [&](const char* name, const auto&...) { EXPECT_TRUE(changed.contains(name)) << name; };
    const Flame any;
    visit_settings(any, expect_changed);
    visit_jwildfire_settings(any, expect_changed);
}

TEST(SavedPalettes, ReadBackExactlyAndLeaveThePacksOthersAlone) {
    const test::ScratchFolder folder;
    const std::string theirs = "green { gradient: index=0 color=65280 } ; no line ends this";
    const auto pack = folder.write("mine.ugr", theirs);
    add_to_palette_pack(pack, {{"a \"b\" {c};\nd", own_palettes()[1].palette}, {"comment", own_palettes()[2].palette}});
    const PalettePack read = read_palette_pack(pack);
    ASSERT_EQ(read.size(), 3U);
    EXPECT_EQ(read[1].palette, own_palettes()[1].palette);
    EXPECT_EQ(read[2].name, "comment");
    EXPECT_TRUE(read_file(pack, 1 << 20).starts_with(theirs));

    add_to_palette_pack(folder / "new.ugr", {read[1]});
    EXPECT_EQ(read_palette_pack(folder / "new.ugr").at(0).palette, read[1].palette);
    for (const std::string& other : {to_xml(starting_flame()), std::string("my notes")}) {
        const auto path = folder.write("other.ugr", other);
        EXPECT_THROW(add_to_palette_pack(path, {read[1]}), Error);
        EXPECT_EQ(read_file(path, 1 << 20), other);
    }
}

} // namespace
} // namespace kiln::editing
