#pragma once

#include <fmt/format.h>

#include <string>

namespace kiln::test {

/// A Sierpinski gasket with corners at (-1, 1), (1, 1) and (0, -1), in a frame of 400x300 at 60 pixels a unit.
struct Gasket {
    std::string name = "gasket";
    std::string colour = "FF8020";
    double corner_weight = 1; ///< Of the xform that leads to (1, 1). At 20, half of the samples hit one pixel.
    double brightness = 4;
    std::string more_variations;

    std::string xml() const {
        std::string palette;
        for (int entry = 0; entry < 256; ++entry) palette += colour;
        return fmt::format(R"(<flame name="{}" size="400 300" center="0.004 0.004" scale="60" brightness="{}"
    filter="0" estimator_radius="0" background="0 0 0">
  <xform weight="{}" linear="1" coefs="0.5 0 0 0.5 0.5 0.5" {}/>
  <xform weight="1" linear="1" coefs="0.5 0 0 0.5 -0.5 0.5"/>
  <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 -0.5"/>
  <palette count="256" format="RGB">{}</palette>
</flame>
)",
                           name, brightness, corner_weight, more_variations, palette);
    }
};

} // namespace kiln::test
