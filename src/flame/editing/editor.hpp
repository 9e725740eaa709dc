#pragma once

#include "flame/gradient.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

namespace kiln::editing {

using Change = std::function<void(Flame&)>;

/// How the palette was arrived at, so that a slider can be taken back without loss.
struct Colouring {
    Palette base;
    std::vector<Stop> stops; ///< Those that made the base, or else that follow it.
    PaletteAdjustment adjustment;
};

/// Whether the two would be saved alike.
bool same_genome(const Flame& a, const Flame& b);

/// One flame, its history, and the xforms that are selected and solo. Flames are never changed in place, so any thread
/// may keep one.
///
/// An edit that would leave the flame unrenderable throws Error, which says why, and changes nothing.
class Editor {
public:
    static constexpr std::size_t max_steps = 1000;

    explicit Editor(Flame flame);

    const std::shared_ptr<const Flame>& flame() const { return current().flame; }
    /// The same but for solo.
    const std::shared_ptr<const Flame>& shown() const { return shown_; }
    /// As it was when it was opened, saved or last replaced.
    const Flame& origin() const { return *current().origin; }

    /// `what` names the step. Edits of one name make one step, until finish_step().
    void edit(const std::string& name, const Change& change);
    void finish_step() { step_is_open_ = false; }
    /// With another flame altogether, as a step of its own.
    void replace(const std::string& name, Flame flame);

    /// The names of the steps that these would take; empty if there is none.
    std::string to_undo() const { return position_ > 0 ? current().name : ""; }
    std::string to_redo() const { return position_ + 1 < steps_.size() ? steps_[position_ + 1].name : ""; }
    void undo();
    void redo();
    bool has_history() const { return steps_.size() > 1; }

    const Flame& saved() const { return *saved_; }
    bool modified() const { return modified_; }
    void mark_saved();

    /// Xforms go by their places in the flame, and the final xform comes after the others.
    std::size_t selected() const;
    bool final_is_selected() const { return selected() == flame()->first_layer().xforms.size(); }
    const Xform& xform() const;
    void select(std::size_t xform);
    /// The only xform that is drawn, if any. It follows that xform about, and is neither saved nor undone.
    std::optional<std::size_t> solo() const;
    void set_solo(std::optional<std::size_t> xform);

    /// Of the selected xform.
    void edit_xform(const std::string& name, const std::function<void(Xform&)>& change);

    /// Each of these is a step of its own, and xaos follows the xforms. One that is added is selected.
    void add_xform();
    /// One that always, and only, comes after the selected xform, which it hides.
    void add_linked_xform();
    /// Only selects it if there is one.
    void add_final_xform();
    void duplicate_xform();
    void delete_xform();
    void move_xform(std::size_t from, std::size_t to);
    /// `kind` is as for symmetry_xforms().
    void add_symmetry(int kind);

    const Colouring& colouring() const { return *current().colouring; }
    void set_palette(const std::string& name, Palette palette);
    void adjust_palette(const std::string& name, const PaletteAdjustment& adjustment);
    /// Where the palette's adjustment puts them.
    std::vector<Stop> stops() const { return adjusted(colouring().stops, colouring().adjustment); }
    void set_stops(const std::string& name, std::vector<Stop> stops);

private:
    /// Tells an xform from the others wherever it moves.
    using XformId = std::uint64_t;
    static constexpr XformId final_id = 0;

    struct Step {
        std::string name;
        std::shared_ptr<const Flame> flame, origin;
        std::vector<XformId> ids;
        std::shared_ptr<const Colouring> colouring;
        XformId selected_before = final_id; ///< What was selected just before the step, for undo to go back to.
    };

    const Step& current() const { return steps_[position_]; }
    std::optional<std::size_t> index_of(XformId id) const;
    Step step_after(const std::string& name, const Change& change) const;
    /// Makes the change, and then puts the xforms in this order.
    void restructure(const std::string& name, const std::vector<std::size_t>& order, const Change& change = {});
    void recolour(const std::string& name, Colouring colouring);
    void commit(Step step);
    void commit_as_step(Step step);
    void refresh();

    std::deque<Step> steps_;
    std::size_t position_ = 0;
    bool step_is_open_ = false, modified_ = false;
    std::shared_ptr<const Flame> saved_, shown_;
    XformId selected_ = 1, last_id_ = final_id;
    std::optional<XformId> solo_;
};

} // namespace kiln::editing
