#include "apps/common/remedies.hpp"

#include "apps/common/console.hpp"

namespace kiln::cli {

std::string with_remedy(const Warning& warning) {
    switch (warning.kind) {
    case Warning::Kind::preview_size: return warning.text() + "; try --size " + warning.suggestion;
    case Warning::Kind::preview_quality: return warning.text() + "; try --quality " + warning.suggestion;
    case Warning::Kind::camera_3d_ignored: return warning.text() + "; --look apophysis or --look fractorium uses it";
    default: return warning.text();
    }
}

void warn(const Warning& warning) { say("warning: " + with_remedy(warning)); }

void warn(std::span<const Warning> warnings) {
    for (const Warning& warning : warnings) warn(warning);
}

} // namespace kiln::cli
