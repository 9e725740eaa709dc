#pragma once
// A flame as attributes: each setting once, under its usual name, and the other names that programs have for it.

#include "flame/flame.hpp"

#include <string_view>

namespace kiln {

/// Names are not repeated, and values are printable. What Kiln kept unread comes last.
std::vector<Attribute> attributes_of(const Flame& flame);
std::vector<Attribute> attributes_of(const Xform& xform, bool is_final, SourceApp app);

/// The name that each of the xform's variations has among its attributes.
std::vector<std::string> variation_names(const Xform& xform, SourceApp app);

/// Which of a setting's names to write.
enum class Names {
    usual, ///< flam3's, where flam3 has the setting.
    all,   ///< Enough for flam3, Apophysis, Fractorium and JWildfire to read it.
    own    ///< That of the flame's program, or all if the flame names none of the other three.
};

/// The attributes that say what `usual` says, in the order to write them.
std::vector<Attribute> spellings_of(const Attribute& usual, SourceApp app, Names names);

/// JWildfire lets a final xform change the colour only if it has this attribute. Empty where it is not needed.
std::vector<Attribute> final_colour_type(const Xform& final_xform, SourceApp app, Names names);

/// For a setting's other name, in lower case, its usual one; any other name stays as it is. Variations are not covered.
std::string_view usual_name(std::string_view key, SourceApp app);

/// The value that the name `key`, in lower case, takes where the usual name has `value`.
std::string value_under(std::string_view key, const std::string& value, SourceApp app);

} // namespace kiln
