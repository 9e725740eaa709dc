#pragma once

#include <string>

namespace kiln::test {

/// A small JWildfire flame with a hidden layer and two drawn ones, two final xforms, a background gradient, and motion
/// curves on its scale and on an xform, with blur.
inline const std::string layered_xml = R"(<jwf-flame version="JWildfire V9.00" size="48 32" scale="9" quality="20"
 filter_kernel="MITCHELL_SINEPOW" background_ul="0 0 0.5" frame="2" frame_count="3" fps="12" motion_blur_length="2"
 pixelsPerUnitCurve_enabled="true" pixelsPerUnitCurve_point_count="2"
 pixelsPerUnitCurve_x0="1" pixelsPerUnitCurve_y0="12" pixelsPerUnitCurve_x1="3" pixelsPerUnitCurve_y1="16">
<layer visible="0"><xform weight="1" blur="1"/></layer>
<layer layer_name="gasket">
 <xform weight="1" linear="1" coefs="0.5 0 0 0.5 -0.5 0.5" xyCoeff20Curve_enabled="true" xyCoeff20Curve_point_count="2"
  xyCoeff20Curve_x0="1" xyCoeff20Curve_y0="-0.5" xyCoeff20Curve_x1="3" xyCoeff20Curve_y1="-0.9"/>
 <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0.5 0.5"/>
 <xform weight="1" linear="1" coefs="0.5 0 0 0.5 0 -0.5"/>
 <palette count="1" format="RGB">FF8020</palette>
</layer>
<layer weight="0.5">
 <xform weight="1" color="0" blur="0.25"/>
 <finalxform linear="1" coefs="1 0 0 1 0.5 0"/>
 <finalxform linear="2"/>
 <palette count="1" format="RGB">20FF80</palette>
</layer>
</jwf-flame>
)";

} // namespace kiln::test
