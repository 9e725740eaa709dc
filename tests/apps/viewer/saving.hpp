#pragma once

#include "apps/viewer/document/document.hpp"

namespace kiln::test {

/// Saves as the viewer does, but on this thread. Returns false if another program's changes are in the way.
inline bool save(viewer::Document& document, const viewer::SaveRequest& request = {}) {
    const viewer::SaveOutcome outcome = document.finish_saving(document.write(request));
    return outcome == viewer::SaveOutcome::merged ? save(document, request) : outcome != viewer::SaveOutcome::conflict;
}

} // namespace kiln::test
