#pragma once

#include "util/error_types.hpp"

#include <string>

namespace kiln {

/// Something that the user should know, although the work goes on. The message names no command-line option: each
/// front end words the remedy from the kind.
struct Warning {
    enum class Kind {
        general,           ///< No front end treats this warning specially.
        unsupported,       ///< The picture leaves out something that its file asks for.
        preview_size,      ///< The saved size is a preview's. `suggestion` is a better one, such as "1920x1080".
        preview_quality,   ///< The saved quality is a preview's. `suggestion` is a better one.
        camera_3d_ignored, ///< The flame has a 3D camera, and its look has none.
        double_precision,  ///< The flame needs double precision, which is slower.
        blank_picture,     ///< The picture is blank, or nearly so.
        device,            ///< The device is slower than it could be, or the CPU stands in for it.
    };

    Kind kind = Kind::general;
    Location location;
    std::string message;
    std::string suggestion; ///< A value to try, for the kinds that say so.

    /// The message, after its file and line if they are known.
    std::string text() const { return location.prefix(message); }
    bool operator==(const Warning& other) const { return kind == other.kind && text() == other.text(); }
};

} // namespace kiln
