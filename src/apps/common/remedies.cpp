#include "apps/common/remedies.hpp"

namespace kiln::cli {

std::string with_remedy(const Warning& warning) {
    switch (warning.kind) {
    case Warning::Kind::preview_size: return warning.text() + "; try --size " + warning.suggestion;
    case Warning::Kind::preview_quality: return warning.text() + "; try --quality " + warning.suggestion;
    case Warning::Kind::camera_3d_ignored: return warning.text() + "; --look apophysis or --look fractorium uses it";
    default: return warning.text();
    }
}

} // namespace kiln::cli
