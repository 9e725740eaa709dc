#pragma once
// The dialog that exports a picture or a video.

#include "apps/viewer/panels/ui.hpp"

namespace kiln::viewer {

struct ExportKind {
    Dialog dialog;
    const char *title, *ending, *file_help;
    const char* option; ///< The label of its check box.
    bool option_at_first;
    double gpu_quality, cpu_quality; ///< Files are often saved with a preview's quality, so it offers at least this.
    /// An Error that it throws is shown in the dialog.
    void (*start)(Ui&, const ExportRequest&, bool option);
};

void draw_export_dialog_of(Ui& ui, const ExportKind& kind);

} // namespace kiln::viewer
