#pragma once
// Edits of an animation. Its keys are the document's flames, in the order of their times, and the first of them holds
// the loop's length and the frame rate. Each edit is one step to undo; one that is refused says why in the error.

#include "apps/viewer/state/viewer_state.hpp"

namespace kiln::viewer {

/// Makes a key of the frame on screen. If there is a key there already, the new one goes half way to the next.
/// In a loop of one flame it starts keyframes of the same length, in a new document if this one has other flames.
void add_key(ViewerState& state);
/// Copies the selected key to where add_key() would put a new one.
void duplicate_key(ViewerState& state);
void delete_key(ViewerState& state);
/// Moves the selected key, past others if need be. A loop grows to hold it.
void move_key(ViewerState& state, double frame);

/// Sets the length of the selected flame's loop, or of the keyframes' loop, which must end after their last key.
/// Without a length, keyframes end at their last key.
void set_loop_length(ViewerState& state, std::optional<double> frames);
void set_frame_rate(ViewerState& state, double frames_per_second);

/// The frames after the last key at which another key, or the end of a new loop, is put.
inline constexpr double usual_key_spacing = 30;

} // namespace kiln::viewer
