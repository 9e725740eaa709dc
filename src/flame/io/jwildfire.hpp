#pragma once
// Finds the features of a JWildfire flame that Kiln cannot draw and that no single attribute's value reveals.

#include "flame/io/read.hpp"
#include "flame/io/xml_tree.hpp"

#include <set>
#include <span>

namespace kiln {

/// A motion curve is a group of attributes with one prefix: PREFIX_enabled, PREFIX_point_count, PREFIX_x0 and so on.
class MotionCurves {
public:
    explicit MotionCurves(std::span<const Field> fields);
    bool has(const Field& field) const;

private:
    std::set<std::string_view> prefixes_;
};

/// Refuses each enabled motion curve, since its value replaces the plain attribute's even in a still picture.
void check_motion_curves(std::span<const Field> fields, Flame& flame, ReadAs reading);

/// Refuses each attribute that would change the picture of this flame, which must have been read in full. Also warns
/// that the tone and the filter are not JWildfire's.
void check_jwildfire(std::span<const Field> fields, Flame& flame, ReadAs reading);

} // namespace kiln
