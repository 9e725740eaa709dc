#include "flame/settings.hpp"

#include "util/text.hpp"

namespace kiln {

SourceApp app_of(std::string_view version) {
    const std::string lower = lower_case(version);
    const auto names = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
    if (lower.starts_with("kiln")) return SourceApp::kiln;
    if (names("ember") || names("fractorium")) return SourceApp::fractorium;
    if (names("apophysis")) return SourceApp::apophysis;
    // Early JWildfire gave only a number and a date: "0.16 (06.11.2011)".
    const bool number_and_date =
        lower.find_first_not_of("v0123456789. ()") == std::string::npos && lower.ends_with(')');
    return names("jwildfire") || number_and_date ? SourceApp::jwildfire : SourceApp::flam3;
}

bool names_a_known_app(std::string_view version) {
    const std::string lower = lower_case(version);
    return app_of(version) != SourceApp::flam3 || lower.starts_with("flam3") || lower.starts_with("fr0st");
}

} // namespace kiln
