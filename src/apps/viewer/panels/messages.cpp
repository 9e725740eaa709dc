// Errors, warnings, notices and an export's progress, stacked at the top of the viewport.

#include "apps/viewer/panels/panels.hpp"
#include "util/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

class MessageStack {
public:
    explicit MessageStack(const Ui& ui)
        : anchor_{ui.viewport.centre().x, ui.viewport.top + px(ui.picture_only ? 10 : 0)},
          width_(std::clamp(float(ui.viewport.width) - px(130), px(120), px(560))) {}

    /// Adds a message unless it is empty. `beside` draws what goes to its right.
    void add(const char* id, const std::string& words, ImU32 tint, const std::function<void()>& beside = {}) {
        if (words.empty()) return;
        ImGui::PushStyleColor(ImGuiCol_Border, faded(tint, 150));
        begin_floating_panel(id, anchor_, {0.5F, 0});
        if (beside) ImGui::AlignTextToFramePadding();
        paragraph(words, Font::body, tint, width_);
        name_item(id);
        if (beside) {
            ImGui::SameLine(0, px(14));
            beside();
        }
        anchor_.y += ImGui::GetWindowHeight() + px(8);
        ImGui::End();
        ImGui::PopStyleColor();
    }

    /// Adds a question. `answers` draws the buttons below it.
    void ask(const char* id, const std::string& words, const std::function<void()>& answers) {
        add(id, words, colour::text, [&] {
            ImGui::NewLine();
            answers();
        });
    }

    void add_buttons(const char* id, const std::function<void()>& draw) {
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(6, 6));
        begin_floating_panel(id, anchor_, {0.5F, 0});
        ImGui::PopStyleVar();
        draw();
        anchor_.y += ImGui::GetWindowHeight() + px(8);
        ImGui::End();
    }

    double bottom() const { return anchor_.y; }

private:
    Position anchor_;
    float width_;
};

void add_warnings(MessageStack& stack, const std::vector<std::string>& warnings) {
    constexpr std::size_t max_shown = 3;
    const std::size_t shown = std::min(warnings.size(), max_shown);
    std::string words = fmt::format("{}", fmt::join(std::span(warnings).first(shown), "\n"));
    if (shown < warnings.size()) words += fmt::format("\nand {} more", warnings.size() - shown);
    stack.add("warning", words, colour::warning);
}

void add_questions(MessageStack& stack, DocumentController& documents) {
    if (documents.reload_is_pending()) {
        stack.ask("changed on disk", documents.document().title() + " has changed on disk, and you have unsaved edits.",
                  [&] {
                      if (button("Keep my edits")) documents.keep_edits();
                      ImGui::SameLine();
                      if (button("Reload")) documents.reload_anyway();
                      tooltip("Undo brings your edits back.");
                  });
    }
    if (!documents.recovered_work().empty()) {
        stack.ask("recovery", fmt::format("Kiln ended with unsaved work on {}.", documents.recovered_work()), [&] {
            if (primary_button("Restore")) documents.restore_recovered_work();
            ImGui::SameLine();
            if (button("Discard")) documents.discard_recovered_work();
        });
    }
}

/// Reminders stay up for as long as the live picture differs from what would be saved and rendered.
void add_reminders(MessageStack& stack, const Ui& ui) {
    ViewerState& state = ui.state;
    // A comparison labels each of its modes itself.
    if (can_lose(state.mode()) && (state.comparison() == Comparison::none || state.measuring())) {
        stack.add("lossy mode", fmt::format("The {} mode loses samples.", name_of(state.mode())), colour::danger, [&] {
            if (button("Turn it off")) state.leave_lossy_mode();
        });
    }
    if (ui.picture_only) return;
    if (const auto solo = state.editor().solo()) {
        stack.add("solo", fmt::format("Solo: only xform {} is drawn.", *solo + 1), colour::text, [&] {
            if (button("Draw all")) state.with_editor([](editing::Editor& editor) { editor.set_solo({}); });
        });
    }
    if (!state.views_frame()) {
        stack.add_buttons("view", [&] {
            if (button("Back to the frame")) state.viewpoint = {};
            tooltip("R. Looking around does not change the flame, whose frame is the white outline.");
            ImGui::SameLine();
            if (button("Set the frame here")) state.set_frame_to_view();
            tooltip("Shift+F. Makes what is in view the flame's frame, which is saved and exported.");
        });
    }
}

} // namespace

double draw_messages(Ui& ui) {
    ViewerState& state = ui.state;
    MessageStack stack(ui);
    stack.add("error", state.messages.error, colour::danger, [&] {
        if (button("Dismiss")) state.dismiss_error();
    });
    stack.add("render error", state.status().error, colour::danger);
    stack.add("alert", fmt::format("{}", fmt::join(state.messages.alerts, "\n")), colour::warning, [&] {
        if (button("OK")) state.messages.alerts.clear();
    });
    add_warnings(stack, state.warnings());
    add_questions(stack, state.documents);
    add_reminders(stack, ui);
    stack.add("exporting", export_status(state.exporter), colour::text, [&] {
        ImGui::NewLine();
        draw_export_controls(ui);
    });
    stack.add("notice", state.messages.notice, colour::good);
    return stack.bottom();
}

} // namespace kiln::viewer
