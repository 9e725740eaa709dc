// A save changes only what the user changed.

#include "flame/io/write.hpp"
#include "flame/limits.hpp"
#include "flame/samples.hpp"
#include "util/encoding.hpp"
#include "util/platform/files.hpp"
#include "variations/catalog.hpp"

#include <random>

namespace kiln::test {
namespace {

using testing::HasSubstr;
using Edit = std::function<void(Flame&)>;

std::string saved(const std::string& bytes, const Edit& edit, std::size_t index = 0) {
    const FlameFile file = parse(bytes);
    Flame flame = file.flame(index);
    edit(flame);
    return file.with_flames({{index, flame}});
}

/// `pattern` has "[old|new]" wherever the edit should change it.
void expect_change(std::string_view pattern, const Edit& edit, std::size_t index = 0) {
    std::string before, after;
    enum { both, old_only, new_only } part = both;
    for (const char c : pattern) {
        if (c == '[' || c == '|' || c == ']') {
            part = c == '[' ? old_only : c == '|' ? new_only : both;
            continue;
        }
        if (part != new_only) before += c;
        if (part != old_only) after += c;
    }
    EXPECT_EQ(saved(before, edit, index), after);
}

Variation named(const char* name) {
    const VariationType* type = find_variation(name);
    return {type, Stage::regular, 1, default_parameters(*type, Dialect::flam3)};
}

TEST(Save, KeepsTheFilesOwnSpellings) {
    expect_change(
        "<flame version='JWildfire 7' oversample = '[2|3]' scale='[10|40]' cam_zoom='2' background_type='GRADIENT_2X2' "
        "background_ul='[0 0 0|1 0 0]' background_ur='[0 0 0|1 0 0]' background_ll='[0 0 0|1 0 0]' "
        "background_lr='[0.0 0 0|1 0 0]'><xform symmetry='[0.50|0.8]' bubble='1' bubble#2#='[2|3]'/></flame>",
        [](Flame& flame) {
            flame.sampling.supersample = 3;
            flame.camera.scale = 40;
            flame.tone.background[0] = 1;
            flame.first_layer().xforms[0].colour_speed = 0.1;
            flame.first_layer().xforms[0].variations[1].weight = 3;
        });
    expect_change(
        "<flame version='Apophysis 7x' angle='[0|-3.141592653589793]' rotate='[0|180]'[| oversample=\"2\"]>"
        "<xform mobius='1' Re_A='[1|2]' bwraps7='1'[| symmetry=\"-1\" Re_B=\"3\" bwraps7_space=\"4\"] /></flame>",
        [](Flame& flame) {
            flame.camera.rotate = 180;
            flame.sampling.supersample = 2;
            Xform& xform = flame.first_layer().xforms[0];
            xform.colour_speed = 1;
            const auto set = [&](Variation& variation, const char* name, double value) {
                variation.parameters.at(find_parameter(*variation.type, name).value_or(-1)) = value;
            };
            set(xform.variations[0], "re_a", 2);
            set(xform.variations[0], "re_b", 3);
            set(xform.variations[1], "space", 4);
        });
    expect_change("<flame version='EMBER'><xform color_speed='[0.5|0]' symmetry='[0|1]'/></flame>",
                  [](Flame& flame) { flame.first_layer().xforms[0].colour_speed = 0; });
}

TEST(Save, UndoesWhatAShorthandWouldSetOff) {
    expect_change("<flame><xform[ animate='1'|] symmetry='[0|1]'[| animate=\"1\"]/></flame>",
                  [](Flame& flame) { flame.first_layer().xforms[0].colour_speed = 0; });
    expect_change("<flame[ soloxform='0'|]><xform/><xform[| opacity=\"0.5\"]/><xform[| opacity=\"0\"]/></flame>",
                  [](Flame& flame) { flame.first_layer().xforms[1].opacity = 0.5; });
    expect_change("<flame><xform[ plotmode='off' var1='2'| spherical=\"3\" opacity=\"1\"]/></flame>", [](Flame& flame) {
        flame.first_layer().xforms[0].opacity = 1;
        flame.first_layer().xforms[0].variations[0].weight = 3;
    });
    expect_change(
        "<flame time='4'/><flame[| gamma=\"2\"]><xform/></flame>", [](Flame& flame) { flame.tone.gamma = 2; }, 1);
    const Edit recolour = [](Flame& flame) { flame.first_layer().palette.assign(256, {1, 0, 0, 1}); };
    EXPECT_EQ(parse(saved(flame_xml("flam3h_hsv='0.5 1 1'"), recolour)).flame(0).first_layer().palette,
              Palette(256, {1, 0, 0, 1}));
}

TEST(Save, MovesAddsAndRemovesWholeLines) {
    const auto expect = [](std::string_view lines, const Edit& edit) {
        expect_change(fmt::format("<flame>{}\r\n\t<!-- <xform/> -->\r\n\t<symmetry kind='3'/>\r\n</flame>", lines),
                      edit);
    };
    expect("[\r\n\t<xform color='0' disc='1.0'/>|]\r\n\t<xform color='1' odd='0'/>",
           [](Flame& flame) { flame.first_layer().xforms.erase(flame.first_layer().xforms.begin()); });
    expect("[\r\n\t<xform color='0' disc='1.0'/>|]\r\n\t<xform color='1' odd='0'/> <!-- b -->"
           "[|\r\n\t<xform color='0' disc='1.0'/>]",
           [](Flame& flame) { std::swap(flame.first_layer().xforms[0], flame.first_layer().xforms[1]); });
    expect("\r\n\t<xform color='0' bwraps7='1.0'/>[|\r\n\t<xform color='0' bwraps7='1.0'/>]", [](Flame& flame) {
        flame.first_layer().xforms.insert(flame.first_layer().xforms.begin(), Xform(flame.first_layer().xforms[0]));
    });
    expect("\r\n\t<xform disc='1.0' [swirl='2'|heart=\"1\"] ex='3.0'/>",
           [](Flame& flame) { flame.first_layer().xforms[0].variations[1] = named("heart"); });
}

TEST(Save, KeepsLayers) {
    expect_change("<jwf-flame><layer visible='0'><xform/></layer><layer weight='0.25'><xform weight='[1|2]'/></layer>"
                  "<layer><xform bubble#1#='1'/></layer></jwf-flame>",
                  [](Flame& flame) { flame.layers[1].xforms[0].weight = 2; });
}

TEST(Save, KeepsTheEncodingAndEveryStrayByte) {
    const Edit rename = [](Flame& flame) { flame.info.name = "Жé'"; };
    expect_change("<?xml version='1.0' encoding='windows-1251'?><flame name='\xCE\xE3'/>"
                  "<flame nick='\xC2\xEE' name=['a'|\"\xC6&#233;'\"]><xform/></flame>",
                  rename, 1);
    expect_change("<flame nick='Caf\xE9\x81' name=\"[a|&#1046;\xE9']\"><xform/></flame>", rename);
    expect_change("\xEF\xBB\xBF<flame name='\xE9'/><flame nick='é\xE9' name=\"[a|Жé']\" url='\xE9é'><xform/></flame>",
                  rename, 1);
    for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
        const auto bytes = [&](std::string_view name) {
            return encode(fmt::format("\uFEFF<flame name='🔥'/>\r\n<flame name=\"{}\"><xform/></flame>", name),
                          encoding);
        };
        EXPECT_EQ(saved(bytes("a"), rename, 1), bytes("Жé'"));
    }
}

const std::string awkward_pack = R"(<pack>
<flame name="a" soloxform="1" angle="1" version="Apophysis 2.09"><!-- keep -->
 <xform weight="1" var="1 0 2" plotmode="off" chaos="1 0"/><xform weight="2" symmetry="0.3" julian="1" dist="2"/>
 <symmetry kind="0"/><finalxform enabled="0" disc="1"/><colors count="2" data="00ff8000 00102030"/>
</flame>
<flame name="b" flam3h_hsv="1 1.2 1.5" cam_pitch="0.5"><!-- keep -->
 <symmetry kind="-2"/><xform weight="1" log_="1" post_curl="1" pre_blur="1"><motion linear="1"/></xform>
 <color index="3" rgb="9 99 199"/><edit>x</edit>
</flame>
<jwf-flame name="c" cam_zoom="3"><!-- keep --><layer weight="0.5">
 <xform weight="1" disc="1" disc_fx_priority="0" disc#1#="2" color_type="NONE" odd_color mode="1"/>
 <finalxform ex="1"/><finalxform disc="1"/></layer><layer><xform weight="1"/></layer>
</jwf-flame></pack>)";

std::vector<std::string> sample_files() {
    std::vector<std::string> files{awkward_pack};
    for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "flames"))
        if (entry.path().extension() == ".flame") files.push_back(read_file(entry.path(), limits::file_bytes));
    for (const CorpusFile& file : corpus_files()) files.push_back(read_file(file.path, limits::file_bytes));
    return files;
}

/// Each flame in a file of its own if its pack is large, which keeps the time in proportion.
void for_each_sample(const std::function<void(const std::string& bytes, std::size_t index)>& check) {
    for (const std::string& bytes : sample_files()) {
        const FlameFile file = parse(bytes);
        for (std::size_t i = 0; i < file.size(); ++i) {
            SCOPED_TRACE(file.xml(i).substr(0, 150));
            if (file.flame(i).first_layer().xforms.empty()) continue;
            if (i < 3)
                check(bytes, i);
            else
                check(std::string(file.xml(i)), 0);
        }
    }
}

/// The text without the attributes that have these names.
std::string without(std::string text, const std::vector<std::string>& names) {
    for (const std::string& name : names)
        for (std::size_t at = 0; (at = text.find(' ' + name, at)) != std::string::npos;) {
            const std::size_t sign = text.find_first_not_of(' ', at + 1 + name.size());
            if (text[sign] == '=')
                text.erase(at, text.find('"', text.find('"', sign) + 1) + 1 - at);
            else
                ++at;
        }
    return text;
}

/// The longer of what is left of the two texts between their common start and their common end.
std::string_view difference(std::string_view a, std::string_view b) {
    const std::size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
    a.remove_prefix(start);
    b.remove_prefix(start);
    const std::size_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    return a.size() > b.size() ? a.substr(0, a.size() - end) : b.substr(0, b.size() - end);
}

/// An xform that does not come from a <symmetry>, which an edit would write out.
Xform& written_xform(Flame& flame) {
    const auto found =
        std::ranges::find_if(flame.first_layer().xforms, [](const Xform& xform) { return xform.colour_speed != 0; });
    return found == flame.first_layer().xforms.end() ? flame.first_layer().xforms.back() : *found;
}

TEST(Save, OneEditChangesOneAttribute) {
    const std::vector<std::pair<std::vector<std::string>, Edit>> edits = {
        {{"brightness"}, [](Flame& flame) { flame.tone.brightness = 7.125; }},
        {{"name"}, [](Flame& flame) { flame.info.name += flame.info.name == "a" ? "" : " é"; }},
        {{"center"},
         [](Flame& flame) {
             flame.camera.centre = {0.125, 3};
         }},
        {{"supersample", "oversample"}, [](Flame& flame) { flame.sampling.supersample = 5; }},
        {{"rotate", "angle"}, [](Flame& flame) { flame.camera.rotate = 12.5; }},
        {{"weight"}, [](Flame& flame) { written_xform(flame).weight = 0.0625; }},
        {{"coefs"}, [](Flame& flame) { written_xform(flame).affine.c = 1.0 / 3; }},
        {{"color_speed", "symmetry", "animate", "color_type"},
         [](Flame& flame) { written_xform(flame).colour_speed = 0.125; }}};
    for_each_sample([&](const std::string& bytes, std::size_t index) {
        const FlameFile file = parse(bytes);
        ASSERT_TRUE(file.with_flames({{index, file.flame(index)}}) == bytes);
        for (const auto& [names, edit] : edits) {
            Flame flame = file.flame(index);
            edit(flame);
            const std::string result = file.with_flames({{index, flame}});
            ASSERT_EQ(difference(without(result, names), without(bytes, names)).substr(0, 200), "") << names[0];
            ASSERT_EQ(difference(result, bytes).find('<'), std::string::npos) << names[0];
            Flame back = parse(result).flame(index);
            EXPECT_NEAR(back.camera.rotate, flame.camera.rotate, 1e-12);
            back.camera.rotate = flame.camera.rotate;
            ASSERT_EQ(to_xml(back), to_xml(flame)) << names[0];
        }
    });
}

void edit_at_random(Flame& flame, std::mt19937& random) {
    const auto number = [&] { return double(random() % 64) / 64; };
    std::vector<Xform>& xforms = flame.first_layer().xforms;
    const auto any_xform = [&] { return xforms.begin() + long(random() % xforms.size()); };
    Xform& xform = *any_xform();
    const auto any_place = [&] { return xform.variations.begin() + long(random() % (xform.variations.size() + 1)); };
    switch (random() % 13) {
    case 0: xforms.insert(any_xform(), Xform(xform)); break;
    case 1: xforms.insert(any_xform(), {.weight = number(), .variations = {named("mobius")}}); break;
    case 2:
        if (xforms.size() > 1) xforms.erase(any_xform());
        break;
    case 3: std::ranges::shuffle(xforms, random); break;
    case 4: xform.opacity = number(); break;
    case 5: xform.xaos = {number()}; break;
    case 6: xform.variations.insert(any_place(), named(random() % 2 == 0 ? "julian" : "oscilloscope")); break;
    case 7:
        if (const auto place = any_place(); place != xform.variations.end()) xform.variations.erase(place);
        break;
    case 8:
        for (Variation& variation : xform.variations) std::ranges::generate(variation.parameters, number);
        std::ranges::shuffle(xform.variations, random);
        break;
    case 9: flame.first_layer().final_xforms.resize(random() % 3, {.variations = {named("disc")}}); break;
    case 10: flame.first_layer().palette.at(random() % 256) = {number(), number(), 0, 1}; break;
    case 11: flame.tone.curves.red = {{0, 0}, {0.25, number()}, {0.5, 0.5}, {0.75, 0.75}, {1, 1}}; break;
    default:
        flame.info.name += "x";
        xform.colour_speed = number();
        flame.camera.zoom = number();
    }
}

TEST(Save, AnyEditsReadBackAndKeepTheComments) {
    std::mt19937 random(14);
    const auto check = [&](std::string bytes, std::size_t index) {
        const FlameFile plain = parse(bytes);
        const std::string end = plain.xml(index).starts_with("<jwf") ? "</jwf-flame>" : "</flame>";
        for (std::size_t at = 0; (at = bytes.find(end, at)) != std::string::npos; at += 20)
            bytes.insert(at, "<!-- end -->");
        const FlameFile file = parse(bytes);
        Flame flame = file.flame(index);
        for (int edits = 0; edits < 4; ++edits) edit_at_random(flame, random);
        const FlameFile result = parse(file.with_flames({{index, flame}}));
        ASSERT_THAT(std::string(result.xml(index)), HasSubstr("<!-- end -->"));
        Flame back = result.flame(index), wanted = parse(to_xml(flame)).flame(0);
        // An xform's text may have served for another, whose unread attributes were in a different order.
        for (Flame* each : {&back, &wanted}) {
            const auto sort = [](Xform& xform) { std::ranges::sort(xform.other_attributes, {}, &Attribute::name); };
            for_each_xform(each->first_layer(), sort);
        }
        for (std::size_t i = 0; i < std::min(back.first_layer().xforms.size(), wanted.first_layer().xforms.size()); ++i)
            if (std::abs(back.first_layer().xforms[i].colour_speed - wanted.first_layer().xforms[i].colour_speed) <
                1e-14)
                back.first_layer().xforms[i].colour_speed = wanted.first_layer().xforms[i].colour_speed;
        ASSERT_EQ(to_xml(back), to_xml(wanted));
    };
    for_each_sample(check);
    for (std::size_t round = 0; round < 90; ++round) check(awkward_pack, round % 3);
}

} // namespace
} // namespace kiln::test
