#include "apps/viewer/state/race_flame.hpp"

#include "flame/gradient.hpp"

namespace kiln::viewer {

Flame race_flame() {
    // A snowflake of six arms round a heavy centre. It is its own mirror image, so the two sides of a split should
    // match.
    Flame flame =
        Flame::parse(R"(<flame name="Race" size="1200 1200" center="0 0.24" scale="360" brightness="0.7" gamma="1.4"
        highlight_power="0" filter="0" estimator_radius="0" background="0 0 0">
      <xform weight="3" color="1" linear="1" coefs="0.45 0 0 0.45 0 0"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 0.7 0"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 -0.7 0"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 0.35 0.6062"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 -0.35 0.6062"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 0.35 -0.6062"/>
      <xform weight="1" color="0" linear="1" coefs="0.3 0 0 0.3 -0.35 -0.6062"/>
    </flame>)");
    flame.first_layer().palette =
        blend_stops(std::vector<Stop>{{0, {0.25, 0.6, 1, 1}}, {gradient_entries - 1, {1, 0.8, 0.4, 1}}});
    return flame;
}

} // namespace kiln::viewer
