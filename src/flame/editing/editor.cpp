#include "flame/editing/editor.hpp"

#include "flame/editing/xforms.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace kiln::editing {
namespace {

constexpr std::size_t max_fitted_stops = 12;

Colouring colouring_of(const Palette& palette) { return {palette, fit_stops(palette, max_fitted_stops)}; }

std::vector<std::size_t> identity_order(const Layer& layer) {
    std::vector<std::size_t> order(layer.xforms.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

/// Validates an edited flame. Any fault is the edit's, so the message must name no line of the file.
void check(Flame flame) {
    flame.info.location = {};
    for (Layer& layer : flame.layers) for_each_xform(layer, [](Xform& xform) { xform.location = {}; });
    validate(flame);
}

} // namespace

Editor::Editor(Flame flame) : saved_(std::make_shared<const Flame>(std::move(flame))), shown_(saved_) {
    Step& first = steps_.emplace_back(Step{.flame = saved_, .origin = saved_});
    while (first.ids.size() < saved_->first_layer().xforms.size()) first.ids.push_back(++last_id_);
    first.colouring = std::make_shared<const Colouring>(colouring_of(saved_->first_layer().palette));
}

Editor::Step Editor::step_after(const std::string& name, const Change& change) const {
    Flame next = *flame();
    change(next);
    check(next);
    Step step = current();
    step.name = name;
    step.selected_before = selected_;
    step.flame = std::make_shared<const Flame>(std::move(next));
    return step;
}

void Editor::commit(Step step) {
    const Layer& next = step.flame->first_layer();
    if (next.palette != layer().palette && step.colouring == current().colouring)
        step.colouring = std::make_shared<const Colouring>(colouring_of(next.palette));
    const std::size_t count = next.xforms.size();
    while (step.ids.size() < count) step.ids.push_back(++last_id_);
    step.ids.resize(count);

    const auto changes_nothing = [&] {
        return step.ids == current().ids && step.colouring->stops == colouring().stops &&
               step.colouring->adjustment == colouring().adjustment && *step.flame == *flame();
    };
    if (changes_nothing()) return;

    const bool continues = step_is_open_ && step.name == current().name;
    if (continues) --position_;
    steps_.resize(position_ + 1);
    // A step that has come back to where it started, as when typing is cancelled, leaves nothing to undo.
    step_is_open_ = !(continues && changes_nothing());
    if (step_is_open_) steps_.push_back(std::move(step));
    if (steps_.size() > max_steps + 1) steps_.pop_front();
    position_ = steps_.size() - 1;
    refresh();
}

void Editor::commit_as_step(Step step) {
    finish_step();
    commit(std::move(step));
    finish_step();
}

void Editor::refresh() {
    modified_ = flame() != saved_ && *flame() != *saved_;
    if (!index_of(selected_)) selected_ = current().ids.back();
    shown_ = flame();
    if (const auto index = solo()) {
        const auto copy = std::make_shared<Flame>(*flame());
        make_solo(copy->first_layer(), *index);
        shown_ = copy;
    }
}

void Editor::edit(const std::string& name, const Change& change) { commit(step_after(name, change)); }

void Editor::edit_xform(const std::string& name, const std::function<void(Xform&)>& change) {
    edit(name, [&](Flame& next) { change(xform_at(next.first_layer(), selected())); });
}

void Editor::replace(const std::string& name, Flame flame) {
    Step step = step_after(name, [&](Flame& next) { next = std::move(flame); });
    step.origin = step.flame;
    step.ids.clear();
    commit_as_step(std::move(step));
    select(0);
}

void Editor::undo() {
    finish_step();
    if (position_ == 0) return;
    selected_ = current().selected_before;
    --position_;
    refresh();
}

void Editor::redo() {
    finish_step();
    if (position_ + 1 == steps_.size()) return;
    ++position_;
    selected_ = current().selected_before;
    refresh();
}

void Editor::mark_saved() {
    finish_step();
    saved_ = steps_[position_].origin = flame();
    modified_ = false;
}

std::optional<std::size_t> Editor::index_of(XformId id) const {
    const std::vector<XformId>& all = current().ids;
    const auto found = std::ranges::find(all, id);
    if (found == all.end() && !(id == final_id && layer().final_xform)) return std::nullopt;
    return found - all.begin();
}

std::size_t Editor::selected() const { return index_of(selected_).value_or(0); }

const Xform& Editor::xform() const { return xform_at(layer(), selected()); }

void Editor::select(std::size_t xform) {
    if (xform >= count_with_final(layer()) || xform == selected()) return;
    finish_step();
    selected_ = xform < layer().xforms.size() ? current().ids[xform] : final_id;
}

std::optional<std::size_t> Editor::solo() const { return solo_ ? index_of(*solo_) : std::nullopt; }

void Editor::set_solo(std::optional<std::size_t> xform) {
    solo_.reset();
    if (xform && *xform < layer().xforms.size()) solo_ = current().ids[*xform];
    refresh();
}

void Editor::restructure(const std::string& name, const std::vector<std::size_t>& order, const Change& change) {
    Step step = step_after(name, [&](Flame& next) {
        if (change) change(next);
        rearrange(next.first_layer(), order);
    });
    step.ids.clear();
    for (const std::size_t from : order) {
        const XformId id = current().ids[from];
        step.ids.push_back(std::ranges::count(step.ids, id) ? ++last_id_ : id);
    }
    commit_as_step(std::move(step));
}

void Editor::append(const std::string& name, const std::function<void(Layer&)>& change) {
    commit_as_step(step_after(name, [&](Flame& next) { change(next.first_layer()); }));
    select(layer().xforms.size() - 1);
}

void Editor::add_xform() {
    append("Add xform", [](Layer& next) { append_xforms(next, std::array{new_xform(next)}); });
}

void Editor::add_linked_xform() {
    if (final_is_selected()) throw make_error("no xform comes after the final one");
    append("Add linked xform", [&](Layer& next) { link_new_xform(next, selected()); });
}

void Editor::add_final_xform() {
    if (!layer().final_xform)
        commit_as_step(step_after("Add final xform", [](Flame& next) { give_final_xform(next, identity_xform()); }));
    select(layer().xforms.size());
}

void Editor::duplicate_xform() {
    if (final_is_selected()) {
        Xform copy = xform();
        copy.weight = new_xform(layer()).weight;
        return append("Duplicate xform", [&](Layer& next) { append_xforms(next, std::array{copy}); });
    }
    std::vector<std::size_t> order = identity_order(layer());
    order.push_back(selected());
    restructure("Duplicate xform", order);
    select(layer().xforms.size() - 1);
}

void Editor::delete_xform() {
    const std::size_t deleted = selected();
    std::vector<std::size_t> order = identity_order(layer());
    std::erase(order, deleted);
    if (order.empty()) throw make_error("a flame needs at least one xform");
    restructure("Delete xform", order, [&](Flame& next) {
        Layer& edited = next.first_layer();
        if (final_is_selected()) {
            edited.final_xform.reset();
        } else {
            bypass_in_links(edited, deleted);
            edited.xforms[deleted].other_attributes.clear();
        }
        forget_unsupported(next, xform());
    });
    select(std::min(deleted, order.size() - 1));
}

void Editor::move_xform(std::size_t from, std::size_t to) {
    std::vector<std::size_t> order = identity_order(layer());
    if (from == to || std::max(from, to) >= order.size()) return;
    std::erase(order, from);
    order.insert(order.begin() + long(to), from);
    restructure("Move xform", order);
}

void Editor::add_symmetry(int kind) {
    commit_as_step(step_after("Add symmetry", [&](Flame& next) { add_symmetry_xforms(next.first_layer(), kind); }));
}

void Editor::recolour(const std::string& name, Colouring colouring) {
    Step step = step_after(
        name, [&](Flame& next) { next.first_layer().palette = adjusted(colouring.base, colouring.adjustment); });
    step.colouring = std::make_shared<const Colouring>(std::move(colouring));
    commit(std::move(step));
}

void Editor::set_palette(const std::string& name, Palette palette) {
    commit_as_step(step_after(name, [&](Flame& next) { next.first_layer().palette = std::move(palette); }));
}

void Editor::adjust_palette(const std::string& name, const PaletteAdjustment& adjustment) {
    recolour(name, {colouring().base, colouring().stops, adjustment});
}

void Editor::set_stops(const std::string& name, std::vector<Stop> stops) {
    if (stops.empty()) throw make_error("a gradient needs at least one stop");
    Palette blend = blend_stops(stops);
    recolour(name, {std::move(blend), std::move(stops)});
}

} // namespace kiln::editing
