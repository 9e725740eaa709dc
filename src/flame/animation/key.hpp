#pragma once

#include "flame/io/read_animation.hpp"
#include "flame/look.hpp"

namespace kiln {

/// A flame made ready for blending: the text that it keeps is parsed once, and what cannot be blended is dropped.
/// Motion curves are replaced by their values at the flame's own frame, and layers that are not drawn are dropped.
class Key {
public:
    /// `look` supplies the settings that this key leaves out and another states. Throws InputError for a bad <motion>
    /// element, blend rule or loop rule.
    explicit Key(Flame flame, Look look = Look::automatic);

    /// The flame without its kept text and loop rules, and with its blend rules normalised.
    const Flame& flame() const { return flame_; }
    const BlendRules& rules() const { return flame_.blend; }
    const LoopRules& loop_rules() const { return loop_rules_; }
    Look look() const { return look_; }
    const std::vector<Warning>& warnings() const { return warnings_; }

    /// The same key with its xforms spun.
    Key turned(double turns) const;

    /// Repeats the layers until there are `count`. Any multiple of their number gives the same picture.
    void repeat_layers(std::size_t count);

    bool has_motion() const;
    /// The flame with its <motion> elements applied, at that fraction of a loop.
    Flame moved(double phase) const;

    /// A variation at weight 0, with the parameters that the file gives for it on one xform, or else the defaults.
    /// The final xforms' indices follow the others', and any index beyond those gives the defaults.
    Variation absent_variation(std::size_t layer, std::size_t xform, const VariationType& type, Stage stage) const;

private:
    Flame flame_;
    Look look_;
    LoopRules loop_rules_;
    std::vector<Warning> warnings_;
    std::vector<std::vector<XformExtras>> extras_; ///< By layer and xform.
};

/// Erases the <motion> elements of the flame's xforms.
void remove_motion(Flame& flame);

} // namespace kiln
