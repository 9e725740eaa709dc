#pragma once
// What the timeline's track and its menus share.

#include "apps/viewer/panels/ui.hpp"

#include <utility>

namespace kiln::viewer {

/// Holds back an edit of the keys until its drag or its typing has ended, so that it makes one step to undo.
class PendingEdit {
public:
    using Apply = std::function<void(ViewerState&, double)>;

    /// The value that the control of this name is being given, or else `current`.
    double value_or(std::string_view name, double current) const { return apply_ && name == name_ ? value_ : current; }

    void set(ViewerState& state, const std::string& name, double value, Apply apply) {
        if (name != name_) finish(state);
        name_ = name;
        value_ = value;
        apply_ = std::move(apply);
    }

    void finish(ViewerState& state) {
        if (const Apply apply = std::exchange(apply_, {})) apply(state, value_);
    }

private:
    std::string name_;
    double value_ = 0;
    Apply apply_;
};

/// The name under which a new time for the selected key is pending.
inline constexpr const char* key_frame_label = "At frame";

/// Draws the contents of the menu for the selected key.
void draw_key_menu(Ui& ui);
/// Draws the contents of the menu for the frame rate, the length and the xforms that turn.
void draw_timing_menu(Ui& ui);

} // namespace kiln::viewer
