#include "flame/editing/editor.hpp"
#include "flame/editing/picture_palette.hpp"
#include "flame/editing/triangle.hpp"
#include "flame/editing/variations.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/io/hex_palette.hpp"
#include "flame/io/palette_pack.hpp"
#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "image/writer.hpp"
#include "support/folders.hpp"
#include "support/layered.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kiln::editing {
namespace {

constexpr Rgba red{1, 0, 0, 1}, green{0, 1, 0, 1}, blue{0, 0, 1, 1};

Flame parsed(const std::string& xml) { return FlameFile::parse(xml, "test.flame").flame(0); }

/// An xform's colour tells which it is, and the xaos from i to j is 10 i + j, counting from 1.
Flame three_xforms() {
    return parsed(R"(<flame name="three" size="64 64" note="kept">
        <xform weight="1" color="0.1" linear="1" chaos="11 12 13" mystery="2"/>
        <xform weight="2" color="0.2" julian="1" julian_power="3" chaos="21 22 23"/>
        <xform weight="3" color="0.3" swirl="1" opacity="0.5" chaos="31 32"/>
        <color index="0" rgb="255 0 51"/><color index="255" rgb="0 255 51"/></flame>)");
}

using Matrix = std::vector<std::vector<double>>;

Matrix xaos_of(const Editor& editor) {
    const std::size_t count = editor.flame()->first_layer().xforms.size();
    Matrix matrix(count);
    for (std::size_t cell = 0; cell < count * count; ++cell)
        matrix[cell / count].push_back(xaos(editor.layer(), cell / count, cell % count));
    return matrix;
}

std::string message_of(const std::function<void()>& act) {
    try {
        act();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

void make_any_edit(Editor& editor, std::mt19937& random) {
    static const auto choices = search_variations("", SourceApp::flam3);
    const auto below = [&](std::size_t end) { return random() % end; };
    const auto any = [&] { return std::uniform_real_distribution(-1.0, 2.0)(random); };
    const auto change = [&](const std::function<void(Xform&)>& how) { editor.edit_xform("Change", how); };
    const std::size_t count = editor.flame()->first_layer().xforms.size();
    const std::function<void()> edits[] = {
        [&] { editor.add_xform(); },
        [&] { editor.add_linked_xform(); },
        [&] { editor.add_final_xform(); },
        [&] { editor.duplicate_xform(); },
        [&] { editor.delete_xform(); },
        [&] { editor.move_xform(below(count), below(count)); },
        [&] { editor.add_symmetry(int(below(7)) - 3); },
        [&] { editor.set_solo(below(count + 1)); },
        [&] { editor.replace("Replace", starting_flame()); },
        [&] {
            editor.edit("Xaos",
                        [&](Flame& flame) { set_xaos(flame.first_layer(), below(count), below(count), any()); });
        },
        [&] { change([&](Xform& xform) { xform.opacity = any(); }); },
        [&] {
            change([&](Xform& xform) {
                xform.post = dragged(xform.post, Grip(below(6)), {any(), 1}, {2, any()}, below(2));
            });
        },
        [&] {
            Variation variation = choices[below(choices.size())].variation;
            for (std::size_t index = 0; index < variation.parameters.size(); ++index)
                set_parameter(variation, index, any());
            change([&](Xform& xform) {
                below(2) ? add_variation(xform, variation) : replace_variation(xform, 0, variation);
            });
        },
        [&] { editor.set_palette("Palette", own_palettes()[below(own_palettes().size())].palette); },
        [&] {
            editor.adjust_palette("Adjust", {int(below(256)), any(), any() / 2, any() / 2, any() / 2});
        },
        [&] {
            editor.set_stops("Stops", {{int(below(256)), red}, {int(below(256)), blue}});
        },
    };
    editor.select(below(count + 1));
    message_of(edits[below(std::size(edits))]);
    editor.finish_step();
}

TEST(Editor, AnyEditsAndAsManyUndosGiveTheOriginal) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Editor editor(three_xforms());
        std::vector<std::string> states{to_xml(*editor.flame())};
        for (int edit = 0; edit < 25; ++edit) {
            const auto before = editor.flame();
            make_any_edit(editor, random);
            if (editor.flame() != before) states.push_back(to_xml(*editor.flame()));
        }
        ASSERT_GT(states.size(), 10U);

        const Flame read_back = parsed(states.back());
        EXPECT_TRUE(read_back == *editor.flame());
        for (std::size_t xform = 0; xform < count_with_final(read_back.first_layer()); ++xform)
            EXPECT_TRUE(xform_at(read_back.first_layer(), xform).variations ==
                        xform_at(editor.layer(), xform).variations);

        for (std::size_t state = states.size() - 1; state-- > 0;) {
            editor.undo();
            ASSERT_EQ(to_xml(*editor.flame()), states[state]);
            ASSERT_LT(editor.selected(), count_with_final(editor.layer()));
        }
        EXPECT_EQ(editor.to_undo(), "");
        EXPECT_FALSE(editor.modified());
        for (std::size_t state = 1; state < states.size(); ++state) editor.redo();
        EXPECT_EQ(to_xml(*editor.flame()), states.back());
    }
}

TEST(Editor, ADragIsOneStepAndAnEditThatChangesNothingIsNone) {
    Editor editor(three_xforms());
    const auto set_scale = [&](double scale) {
        editor.edit("Zoom", [=](Flame& flame) { flame.camera.scale = scale; });
    };
    set_scale(50);
    EXPECT_FALSE(editor.has_history());
    for (const double scale : {60, 70, 80}) set_scale(scale);
    editor.finish_step();
    set_scale(50);
    EXPECT_FALSE(editor.modified());
    editor.undo();
    EXPECT_EQ(editor.flame()->camera.scale, 80);
    editor.finish_step();
    editor.mark_saved(editor.flame());
    editor.undo();
    EXPECT_EQ(editor.flame()->camera.scale, 50);
    EXPECT_TRUE(editor.modified());
    set_scale(90);
    EXPECT_EQ(editor.to_redo(), "");
}

TEST(Editor, RefusesWhatCannotBeRenderedAndSaysWhy) {
    Editor editor(parsed(R"(<flame><xform weight="1" linear="1"/><xform weight="0" linear="1"/></flame>)"));
    EXPECT_EQ(message_of([&] { editor.delete_xform(); }), "every xform has weight 0");
    EXPECT_EQ(message_of([&] { editor.edit_xform("Opacity", [](Xform& xform) { xform.opacity = -1; }); }),
              "opacity must be at least 0, got -1");
    EXPECT_FALSE(editor.has_history());
}

TEST(Editor, XaosFollowsItsXforms) {
    Editor editor(three_xforms());
    editor.move_xform(0, 2);
    EXPECT_EQ(xaos_of(editor), (Matrix{{22, 23, 21}, {32, 1, 31}, {12, 13, 11}}));
    EXPECT_EQ(editor.selected(), 2U);
    editor.duplicate_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{22, 23, 21, 21}, {32, 1, 31, 31}, {12, 13, 11, 11}, {12, 13, 11, 11}}));
    editor.delete_xform();
    EXPECT_EQ(editor.flame()->unsupported().size(), 1U);
    editor.delete_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{22, 23}, {32, 1}}));
    EXPECT_TRUE(editor.flame()->unsupported().empty());

    editor.add_linked_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{22, 23, 0}, {0, 0, 1}, {32, 1, 0}}));
    EXPECT_EQ(editor.flame()->first_layer().xforms[1].opacity, 0);
    EXPECT_EQ(editor.xform().opacity, 0.5);
}

TEST(Editor, LinksSurviveOtherEdits) {
    Editor editor(parsed(R"(<flame size="9 9"><xform weight="1" linear="1"/><xform weight="1" swirl="1"/></flame>)"));
    editor.add_linked_xform();
    editor.add_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{0, 0, 1, 0}, {1, 1, 0, 1}, {1, 1, 0, 1}, {1, 1, 0, 1}}));

    editor.add_symmetry(3);
    editor.add_final_xform();
    editor.duplicate_xform();
    editor.add_linked_xform();
    editor.add_xform();
    const Matrix matrix = xaos_of(editor);
    for (const auto& [source, target] : {std::pair<std::size_t, std::size_t>{0, 2}, {6, 7}}) {
        for (std::size_t other = 0; other < matrix.size(); ++other) {
            EXPECT_EQ(matrix[source][other], other == target);
            EXPECT_EQ(matrix[other][target], other == source);
        }
    }
}

TEST(Editor, ALinkThatIsTheWholeFlameLeavesAWayToANewXform) {
    Editor editor(parsed(R"(<flame size="9 9"><xform weight="1" linear="1"/></flame>)"));
    editor.add_linked_xform();
    editor.duplicate_xform();
    editor.add_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{0, 1, 1, 0}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}}));
}

TEST(Editor, DeletingOneEndOfALinkLeavesTheOtherInItsPlace) {
    Editor editor(three_xforms());
    const Flame before = *editor.flame();
    editor.add_linked_xform();
    editor.delete_xform();
    EXPECT_TRUE(*editor.flame() == before);

    editor.undo();
    editor.select(0);
    editor.delete_xform();
    EXPECT_EQ(xaos_of(editor), (Matrix{{22, 23, 21}, {32, 1, 31}, {12, 13, 11}}));
}

TEST(Editor, SoloFollowsItsXformAndIsNoEdit) {
    Editor editor(three_xforms());
    const auto opacities = [&] {
        std::vector<double> found;
        for (const Xform& xform : editor.shown()->first_layer().xforms) found.push_back(xform.opacity);
        return found;
    };
    editor.set_solo(1);
    EXPECT_EQ(opacities(), (std::vector<double>{0, 1, 0}));
    EXPECT_FALSE(editor.modified());
    editor.delete_xform();
    EXPECT_EQ(opacities(), (std::vector<double>{1, 0}));
    editor.delete_xform();
    EXPECT_EQ(opacities(), (std::vector<double>{0.5}));
    editor.undo();
    editor.undo();
    EXPECT_EQ(opacities(), (std::vector<double>{0, 1, 0}));
    EXPECT_EQ(editor.xform().colour, 0.1);
}

TEST(Editor, APaletteSliderGoesBackWithoutLoss) {
    Editor editor(three_xforms());
    editor.adjust_palette("Saturation", {.saturation = -1});
    EXPECT_EQ(editor.flame()->first_layer().palette[0], (Rgba{1, 1, 1, 1}));
    editor.adjust_palette("Rotate", {.rotation = -1});
    EXPECT_EQ(editor.flame()->first_layer().palette[255], three_xforms().first_layer().palette[0]);
    editor.undo();
    EXPECT_EQ(editor.colouring().adjustment.saturation, -1);
    editor.adjust_palette("Reset", {});
    EXPECT_FALSE(editor.modified());
}

TEST(Triangle, EachGripDoesItsOwnThing) {
    const Affine<double> affine{2, 0, 1, 0, 2, 1};
    const auto grip_at = [&](Point point) {
        return hit(triangle_of(affine), point, 0.1).value_or(Hit{Grip::whole}).grip;
    };
    EXPECT_EQ(grip_at({3, 1}), Grip::x);
    EXPECT_EQ(grip_at({1, -1}), Grip::y);
    EXPECT_EQ(grip_at({1.5, 0.5}), Grip::body);
    EXPECT_EQ(grip_at({2, 1.05}), Grip::arm);
    EXPECT_EQ(grip_at({2, 0}), Grip::base);
    EXPECT_FALSE(hit(triangle_of(affine), {3, -1}, 0.1));

    using Map = Affine<double>;
    EXPECT_EQ(dragged(affine, Grip::body, {1.5, 0.5}, {2, 0}, false), (Map{2, 0, 1.5, 0, 2, 0.5}));
    EXPECT_EQ(dragged(affine, Grip::body, {0, 0}, {-0.84, 0.01}, true), (Map{2, 0, 0.15, 0, 2, 1}));
    EXPECT_EQ(dragged(affine, Grip::x, {3, 1}, {4, 2}, false), (Map{3, 0, 1, 1, 2, 1}));
    EXPECT_EQ(dragged(affine, Grip::y, {1, -1}, {2, 0}, false), (Map{2, -1, 1, 0, 1, 1}));
    EXPECT_EQ(dragged(affine, Grip::arm, {2, 1}, {1.1, 5}, true), (Map{0, -2, 1, 2, 0, 1}));
    EXPECT_EQ(dragged(affine, Grip::base, {2, 0}, {3, -1}, false), (Map{4, 0, 1, 0, 4, 1}));
    EXPECT_EQ(dragged(affine, Grip::whole, {3, 1}, {1, 2}, false), (Map{0, -1, 1, 1, 0, 1}));
}

TEST(Editor, ActsOnTheSelectedLayerAndUndoesIntoIt) {
    Editor editor(Flame::parse(test::layered_xml));
    ASSERT_EQ(editor.layer_index(), 1);
    editor.select_layer(2);
    editor.add_final_xform();
    EXPECT_EQ(editor.selected(), 3);
    editor.select(1);
    editor.delete_xform();
    editor.adjust_palette("Hue", {.hue = 0.5});
    const Flame& edited = *editor.flame();
    EXPECT_EQ(edited.layers[2].final_xforms.at(0).variations.at(0).weight, 2);
    EXPECT_NE(edited.layers[2].palette, editor.saved().layers[2].palette);
    EXPECT_TRUE(edited.layers[1] == editor.saved().layers[1]);

    editor.select_layer(1);
    EXPECT_EQ(editor.colouring().adjustment.hue, 0);
    editor.set_solo(0);
    EXPECT_EQ(editor.shown()->layers[2].xforms[0].opacity, 0);
    editor.undo();
    EXPECT_EQ(editor.layer_index(), 2);
}

TEST(VariationSearch, PutsTheBestMatchFirstAndOffersOnlyWhatReadsBack) {
    const auto found = search_variations(" JuliaN", SourceApp::flam3);
    ASSERT_GE(found.size(), 3U);
    EXPECT_EQ(found[0].name, "julian");
    EXPECT_TRUE(found[0].in_flam3);
    EXPECT_FALSE(found.back().in_flam3);

    for (const SourceApp program : {SourceApp::flam3, SourceApp::fractorium, SourceApp::jwildfire}) {
        Flame flame = starting_flame();
        flame.info.app = program;
        const auto all = search_variations("", program);
        EXPECT_GT(all.size(), 300);
        EXPECT_GE(std::ranges::count(all, true, &VariationChoice::in_flam3), program == SourceApp::jwildfire ? 80 : 98);
        std::vector<Xform>& xforms = flame.first_layer().xforms;
        xforms.assign(all.size() / 2 + 1, {});
        for (std::size_t i = 0; i < all.size(); ++i) add_variation(xforms[i % xforms.size()], all[i].variation);
        const Flame back = parsed(to_xml(flame));
        for (std::size_t i = 0; i < xforms.size(); ++i)
            EXPECT_TRUE(back.first_layer().xforms.at(i).variations == xforms[i].variations) << all[i].name;
    }
}

TEST(Gradient, BlendsRoundTheEndsAndFindsItsStopsAgain) {
    const Palette palette = blend_stops(std::array{Stop{192, blue}, Stop{64, red}});
    const Rgba between{128 / 255.0, 0, 128 / 255.0, 1};
    EXPECT_EQ(palette[64], red);
    EXPECT_EQ(palette[128], between);
    EXPECT_EQ(palette[0], between);
    const std::vector<Stop> stops{{0, red}, {100, green}, {255, blue}};
    EXPECT_EQ(fit_stops(blend_stops(stops), 12), stops);

    const PaletteAdjustment by{.rotation = 200, .hue = 1.0 / 3};
    EXPECT_EQ(adjusted(palette, by)[8], green);
    EXPECT_EQ(adjusted(stops, by)[1], (Stop{44, blue}));
    EXPECT_EQ(adjusted(Palette{{0, 1, 0.4, 0.5}}, {.contrast = -0.5})[0],
              (Rgba{64 / 255.0, 191 / 255.0, 115 / 255.0, 0.5}));
}

TEST(PalettePack, ReadsGradientsAsProgramsWriteThem) {
    const PalettePack pack = parse_palette_pack("\xEF\xBB\xBF; by somebody {\r\ncomment {\r\n index=x\r\n}\r\n"
                                                "first {\r\ngradient:\r\n title=\"Red } blue\" smooth=no\r\n"
                                                " index=0 color=255\r\n INDEX = -1 Color = 16711680\r\n"
                                                "opacity:\r\n smooth=no index=7 opacity=255\r\n}\r\n"
                                                "caf\xC3\xA9 two\n{ gradient: index=200 color=65280}",
                                                "pack.ugr");
    ASSERT_EQ(pack.size(), 2U);
    EXPECT_EQ(pack[0].name, "Red } blue");
    EXPECT_EQ(pack[0].palette, blend_stops(std::array{Stop{0, red}, Stop{255, blue}}));
    EXPECT_EQ(pack[1].name, "café two");
    EXPECT_EQ(pack[1].palette, Palette(256, green));
    EXPECT_EQ(own_palettes().at(0).name, "0 ember");
}

TEST(PalettePack, NamesTheLineOfAFault) {
    const auto fault = [](const char* text) { return message_of([=] { parse_palette_pack(text, "p"); }); };
    EXPECT_EQ(fault("a {\ngradient:\nindex=0 color=1,5\n}"),
              "p:3: color must be a whole number of 32 bits, got \"1,5\"");
    EXPECT_EQ(fault("a {\nindex=0 color=1\n}\nb {\nindex=0 color=1"), "p:4: the gradient \"b\" has no closing }");
    EXPECT_EQ(fault("a {\ncolor=1 }"), "p:2: this color has no index before it");
    EXPECT_EQ(fault("a {\n::abc\n}"), "p:2: the gradient is compressed; save it as plain text");
    EXPECT_TRUE(fault("words").starts_with("p: not a palette pack"));
}

TEST(PalettePack, ReadsRealPacks) {
    const auto shared = test::shared_folder();
    if (!shared) GTEST_SKIP() << "KILN_SHARED is not set";
    const PalettePack stars = read_palette_pack(*shared / "corpus/palettes/stargradients.ugr");
    EXPECT_EQ(stars.size(), 15U);
    EXPECT_EQ(stars[0].palette[4], (Rgba{7 / 255.0, 2 / 255.0, 0, 1}));
    EXPECT_EQ(read_palette_pack(*shared / "corpus/palettes/tatasz_pack_02_dark.gradient").size(), 12U);
}

TEST(PalettePack, ReadsFlam3sAsItsNumbersDo) {
    if (!std::filesystem::exists(flam3_palette_file())) GTEST_SKIP() << "flam3's palettes are not installed";
    EXPECT_EQ(read_palette_pack(flam3_palette_file()).at(15).palette, numbered_palette(15, 0, {}));
}

TEST(PicturePalette, FindsASmallPatchAndPassesOverWhatIsTransparent) {
    Image picture{64, 64};
    for (int pixel = 0; pixel < 64 * 64; ++pixel) {
        const bool patch = pixel % 64 < 16 && pixel / 64 < 16;
        picture.rgba.insert(picture.rgba.end(), {u8(patch ? 255 : 0), 0, u8(patch ? 0 : 51), 255});
    }
    const test::ScratchFolder folder;
    write_image(folder / "picture.jpg", picture);
    const std::vector<Stop> from_jpeg = stops_from_picture(read_picture(folder / "picture.jpg"));
    ASSERT_EQ(from_jpeg.size(), 2U);
    EXPECT_NEAR(from_jpeg[0].colour.r, 1, 0.02);

    std::ranges::copy(std::array<u8, 4>{0, 255, 0, 0}, picture.rgba.begin());
    write_image(folder / "picture.png", picture);
    EXPECT_EQ(stops_from_picture(read_picture(folder / "picture.png")),
              (std::vector<Stop>{{0, red}, {128, {0, 0, 0.2, 1}}}));
    EXPECT_THROW(read_picture(folder.write("words.jpg", "words")), InputError);
}

} // namespace
} // namespace kiln::editing
