#pragma once

#include "flame/gradient.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <span>

namespace kiln::editing {

using Change = std::function<void(Flame&)>;

/// The palette before its adjustment, so that a slider can be moved back without loss.
struct Colouring {
    Palette base;
    std::vector<Stop> stops; ///< The stops that made `base`, or else stops that were fitted to it.
    PaletteAdjustment adjustment;
};

/// Numbers undo steps in the order in which they are made, so that several histories can be undone as one.
using StepNumber = std::uint64_t;
StepNumber next_step_number();

/// Holds one flame, its undo history, and which layer and xforms are selected and solo. A flame is never
/// changed in place, so any thread may keep one.
///
/// An edit that would leave the flame unrenderable throws Error, which says why, and changes nothing.
class Editor {
public:
    static constexpr std::size_t max_steps = 1000;

    explicit Editor(Flame flame);

    const std::shared_ptr<const Flame>& flame() const { return current().flame; }
    /// The flame to draw, in which all xforms but a solo one are hidden.
    const std::shared_ptr<const Flame>& shown() const { return shown_; }
    /// The flame as it was when it was opened, saved or last replaced.
    const Flame& origin() const { return *current().origin; }

    /// Edits with the same name make one undo step, until finish_step() is called.
    void edit(const std::string& name, const Change& change);
    void finish_step() { step_is_open_ = false; }
    /// Replaces the whole flame, as an undo step of its own.
    void replace(const std::string& name, Flame flame);

    // The names of the steps that undo() and redo() would take; empty if there is no such step.
    std::string to_undo() const { return position_ > 0 ? current().name : ""; }
    std::string to_redo() const { return position_ + 1 < steps_.size() ? steps_[position_ + 1].name : ""; }
    // The numbers of the same steps; 0 if there is no such step.
    StepNumber done_step() const { return position_ > 0 ? current().number : 0; }
    StepNumber undone_step() const { return position_ + 1 < steps_.size() ? steps_[position_ + 1].number : 0; }
    void undo();
    void redo();
    bool has_history() const { return steps_.size() > 1; }

    const Flame& saved() const { return *saved_; }
    bool modified() const { return modified_; }
    /// `written` is the flame as it went into the file. It may have been edited again since.
    void mark_saved(const std::shared_ptr<const Flame>& written);

    /// The selected layer, which all the functions on xforms and palettes act on. It always has xforms.
    const Layer& layer() const { return flame()->layers[layer_]; }
    std::size_t layer_index() const { return layer_; }
    /// Does nothing if the layer has no xforms.
    void select_layer(std::size_t index);
    /// Adds a last layer, and selects it. Only JWildfire reads layers, so another program's flame is refused.
    void add_layer(Layer added);
    void delete_layer();
    /// Edits the selected layer, as edit() does.
    void edit_layer(const std::string& name, const std::function<void(Layer&)>& change);

    /// The index of the selected xform. The final xforms come after the others.
    std::size_t selected() const;
    bool final_is_selected() const { return selected() >= layer().xforms.size(); }
    const Xform& xform() const;
    void select(std::size_t xform) { select_several({&xform, 1}); }
    /// The last of these becomes the xform that selected() gives. Nothing changes if one does not exist.
    void select_several(std::span<const std::size_t> xforms);
    /// The indices of all the selected xforms, in rising order.
    std::vector<std::size_t> selection() const;
    /// The only xform that is drawn, if any. The choice follows the xform as it moves, and is not saved or undone.
    std::optional<std::size_t> solo() const;
    void set_solo(std::optional<std::size_t> xform);

    /// Edits the xform that selected() gives, as edit() does.
    void edit_xform(const std::string& name, const std::function<void(Xform&)>& change);
    /// Edits each of the selected xforms, as edit() does.
    void edit_selection(const std::string& name, const std::function<void(Xform&)>& change);

    // Each of the next functions is an undo step of its own, keeps xaos consistent, and selects any xform that it adds.
    void add_xform();
    /// `added` is as for append_xforms().
    void add_xforms(const std::string& name, std::span<const Xform> added);
    /// Adds an xform that always, and only, follows the selected xform, and hides the selected one.
    void add_linked_xform();
    /// Only JWildfire reads several final xforms, so another program's flame can be given just one.
    bool can_add_final_xform() const;
    /// If no final xform can be added, this selects the first one.
    void add_final_xform();
    /// Duplicating and deleting act on all the selected xforms.
    void duplicate_xform();
    void delete_xform();
    void move_xform(std::size_t from, std::size_t to);
    /// `kind` is as for symmetry_xforms().
    void add_symmetry(int kind);

    const Colouring& colouring() const { return *current().layers[layer_].colouring; }
    void set_palette(const std::string& name, Palette palette);
    void adjust_palette(const std::string& name, const PaletteAdjustment& adjustment);
    /// The gradient's stops, after the palette's adjustment.
    std::vector<Stop> stops() const { return adjusted(colouring().stops, colouring().adjustment); }
    void set_stops(const std::string& name, std::vector<Stop> stops);

private:
    /// Identifies an xform, whatever its index.
    using XformId = std::uint64_t;
    /// A final xform's id is this plus its index among the final xforms.
    static constexpr XformId first_final_id = XformId(1) << 62;

    struct LayerState {
        std::vector<XformId> ids;
        std::shared_ptr<const Colouring> colouring;
    };

    struct Step {
        std::string name;
        StepNumber number = 0;
        std::shared_ptr<const Flame> flame, origin;
        std::vector<LayerState> layers;
        // Undo selects this layer and this xform again.
        std::size_t layer_before = 0;
        XformId selected_before = 0;
    };

    const Step& current() const { return steps_[position_]; }
    const std::vector<XformId>& ids() const { return current().layers[layer_].ids; }
    /// Gives an id to each xform that the step's flame has gained, and a colouring to each layer that has none.
    void complete(Step& step);
    std::optional<std::size_t> index_of(XformId id) const;
    Step step_after(const std::string& name, const Change& change) const;
    /// Makes the change, and then puts the xforms in this order.
    void restructure(const std::string& name, const std::vector<std::size_t>& order, const Change& change = {});
    /// Adds xforms in a step of its own, and selects them.
    void append(const std::string& name, const std::function<void(Layer&)>& change);
    void recolour(const std::string& name, Colouring colouring);
    /// Adds the step to the history, or merges it into the last one if that is still open and has the same name.
    void commit(Step step);
    /// Adds the step to the history without merging it with another.
    void commit_as_step(Step step);
    void refresh();

    std::deque<Step> steps_;
    std::size_t position_ = 0;
    bool step_is_open_ = false, modified_ = false;
    std::shared_ptr<const Flame> saved_, shown_;
    std::size_t layer_ = 0;
    XformId selected_ = 0, last_id_ = 0;
    std::vector<XformId> also_selected_;
    std::optional<XformId> solo_;
};

} // namespace kiln::editing
