// Errors, warnings, notices and an export's progress, stacked at the top of the stage.

#include "base/text.hpp"
#include "viewer/panels/ui.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

class MessageStack {
public:
    explicit MessageStack(const Ui& ui)
        : anchor_{ui.stage.centre().x, ui.stage.top + px(ui.bare ? 10 : 0)},
          width_(std::clamp(float(ui.stage.width) - px(130), px(120), px(560))) {}

    /// `beside` draws what goes to the right of the words.
    void add(const char* id, const std::string& words, ImU32 tint, const std::function<void()>& beside = {}) {
        if (words.empty()) return;
        ImGui::PushStyleColor(ImGuiCol_Border, faded(tint, 150));
        begin_floating_card(id, anchor_, {0.5F, 0});
        if (beside) ImGui::AlignTextToFramePadding();
        paragraph(words, Font::body, tint, width_);
        landmark(id);
        if (beside) {
            ImGui::SameLine(0, px(14));
            beside();
        }
        anchor_.y += ImGui::GetWindowHeight() + px(8);
        ImGui::End();
        ImGui::PopStyleColor();
    }

    double bottom() const { return anchor_.y; }

private:
    Position anchor_;
    float width_;
};

} // namespace

double draw_messages(Ui& ui) {
    Session& session = ui.session;
    MessageStack stack(ui);
    stack.add("error", session.error(), colour::danger, [&] {
        if (button("Dismiss")) session.dismiss_error();
    });
    stack.add("render error", session.status().error, colour::danger);
    stack.add("warning", unsupported_warning(*session.document().flame()), colour::warning);
    if (Exporter& exporter = session.exporter; exporter.busy()) {
        stack.add("exporting", "Exporting " + excerpt(exporter.path().filename().string()), colour::text, [&] {
            ImGui::ProgressBar(float(exporter.progress()), {std::min(px(160), float(ui.stage.width) / 4), 0});
            ImGui::SameLine();
            if (button("Cancel export")) exporter.cancel();
        });
    }
    stack.add("notice", session.notice(), colour::good);
    return stack.bottom();
}

} // namespace kiln::viewer
