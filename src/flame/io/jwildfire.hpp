#pragma once
// What JWildfire would draw differently, beyond the settings that one value switches on.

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

/// Refuses each curve that is enabled: its value replaces the plain attribute's, in a still too.
void check_motion_curves(std::span<const Field> fields, Flame& flame, ReadAs reading);

/// Takes a JWildfire flame that has been read, and its attributes. Refuses those that would change this picture, and
/// warns that the tone and the filter are not JWildfire's.
void check_jwildfire(std::span<const Field> fields, Flame& flame, ReadAs reading);

} // namespace kiln
