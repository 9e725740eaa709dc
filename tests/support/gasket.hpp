#pragma once

#include <string>

namespace kiln::test {

/// A Sierpinski gasket in an orange of one shade, all within its frame. Its first xform is on line 2.
/// Of two attributes with one name, the later holds.
inline std::string gasket_xml(const std::string& settings = "", const std::string& first_xform = "") {
    std::string palette;
    for (int entry = 0; entry < 256; ++entry) palette += "FF8000";
    return R"(<flame size="48 32" center="0.5 0.5" scale="30" quality="60" )" + settings + ">\n" +
           R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0" )" + first_xform + "/>\n" +
           R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.5 0"/>)" +
           R"(<xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 0.5"/>)" + R"(<palette count="256" format="RGB">)" +
           palette + "</palette></flame>\n";
}

} // namespace kiln::test
