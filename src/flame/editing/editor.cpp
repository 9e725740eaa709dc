#include "flame/editing/editor.hpp"

#include "flame/editing/xforms.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <set>

namespace kiln::editing {
namespace {

constexpr std::size_t max_fitted_stops = 12;

Colouring colouring_of(const Palette& palette) { return {palette, fit_stops(palette, max_fitted_stops)}; }

std::vector<std::size_t> identity_order(const Layer& layer) {
    std::vector<std::size_t> order(layer.xforms.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

std::size_t first_drawn_layer(const Flame& flame) {
    const auto found = std::ranges::find_if(flame.layers, &Layer::is_drawn);
    return found == flame.layers.end() ? 0 : found - flame.layers.begin();
}

/// Validates an edited flame. Any fault is the edit's, so the message must name no line of the file.
void check(Flame flame) {
    flame.info.location = {};
    for (Layer& layer : flame.layers) {
        layer.location = {};
        for_each_xform(layer, [](Xform& xform) { xform.location = {}; });
    }
    validate(flame);
}

} // namespace

StepNumber next_step_number() {
    static std::atomic<StepNumber> last = 0;
    return ++last;
}

Editor::Editor(Flame flame) : saved_(std::make_shared<const Flame>(std::move(flame))), shown_(saved_) {
    complete(steps_.emplace_back(Step{.flame = saved_, .origin = saved_}));
    layer_ = first_drawn_layer(*saved_);
    if (!ids().empty()) selected_ = ids().front();
}

void Editor::complete(Step& step) {
    step.layers.resize(step.flame->layers.size());
    for (std::size_t index = 0; index < step.layers.size(); ++index) {
        const Layer& layer = step.flame->layers[index];
        auto& [ids, colouring] = step.layers[index];
        if (!colouring) colouring = std::make_shared<const Colouring>(colouring_of(layer.palette));
        while (ids.size() < layer.xforms.size()) ids.push_back(++last_id_);
        ids.resize(layer.xforms.size());
    }
}

Editor::Step Editor::step_after(const std::string& name, const Change& change) const {
    Flame next = *flame();
    change(next);
    check(next);
    Step step = current();
    step.name = name;
    step.number = next_step_number();
    step.layer_before = layer_;
    step.selected_before = selected_;
    step.flame = std::make_shared<const Flame>(std::move(next));
    return step;
}

void Editor::commit(Step step) {
    for (std::size_t index = 0; index < std::min(step.flame->layers.size(), flame()->layers.size()); ++index) {
        std::shared_ptr<const Colouring>& colouring = step.layers[index].colouring;
        if (step.flame->layers[index].palette != flame()->layers[index].palette &&
            colouring == current().layers[index].colouring)
            colouring.reset();
    }
    complete(step);

    const auto is_same = [](const LayerState& a, const LayerState& b) {
        return a.ids == b.ids && a.colouring->stops == b.colouring->stops &&
               a.colouring->adjustment == b.colouring->adjustment;
    };
    const auto changes_nothing = [&] {
        return std::ranges::equal(step.layers, current().layers, is_same) && *step.flame == *flame();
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
    if (layer_ >= flame()->layers.size() || layer().xforms.empty()) layer_ = first_drawn_layer(*flame());
    if (!index_of(selected_)) selected_ = ids().back();
    shown_ = flame();
    if (const auto index = solo()) {
        const auto copy = std::make_shared<Flame>(*flame());
        for (Layer& other : copy->layers)
            for (Xform& xform : other.xforms) xform.opacity = 0;
        make_solo(copy->layers[layer_], *index);
        shown_ = copy;
    }
}

void Editor::edit(const std::string& name, const Change& change) { commit(step_after(name, change)); }

void Editor::edit_xform(const std::string& name, const std::function<void(Xform&)>& change) {
    edit_layer(name, [&](Layer& next) { change(xform_at(next, selected())); });
}

void Editor::edit_selection(const std::string& name, const std::function<void(Xform&)>& change) {
    edit_layer(name, [&](Layer& next) {
        for (const std::size_t index : selection()) change(xform_at(next, index));
    });
}

void Editor::edit_layer(const std::string& name, const std::function<void(Layer&)>& change) {
    edit(name, [&](Flame& next) { change(next.layers[layer_]); });
}

void Editor::select_layer(std::size_t index) {
    if (index >= flame()->layers.size() || index == layer_ || flame()->layers[index].xforms.empty()) return;
    finish_step();
    layer_ = index;
    selected_ = ids().front();
    also_selected_.clear();
    refresh();
}

void Editor::add_layer(Layer added) {
    if (flame()->info.app != SourceApp::jwildfire) throw make_error("only JWildfire's flames have layers");
    commit_as_step(step_after("Add layer", [&](Flame& next) { next.layers.push_back(std::move(added)); }));
    select_layer(flame()->layers.size() - 1);
}

void Editor::delete_layer() {
    const auto deleted = long(layer_);
    Step step = step_after("Delete layer", [&](Flame& next) {
        next.layers.erase(next.layers.begin() + deleted);
        if (next.drawn_layers().empty()) throw make_error("a flame needs at least one visible layer");
    });
    step.layers.erase(step.layers.begin() + deleted);
    commit_as_step(std::move(step));
    select(0);
}

void Editor::replace(const std::string& name, Flame flame) {
    Step step = step_after(name, [&](Flame& next) { next = std::move(flame); });
    step.origin = step.flame;
    for (LayerState& state : step.layers) state.ids.clear();
    commit_as_step(std::move(step));
    select(0);
}

void Editor::undo() {
    finish_step();
    if (position_ == 0) return;
    layer_ = current().layer_before;
    selected_ = current().selected_before;
    --position_;
    refresh();
}

void Editor::redo() {
    finish_step();
    if (position_ + 1 == steps_.size()) return;
    ++position_;
    layer_ = current().layer_before;
    selected_ = current().selected_before;
    refresh();
}

void Editor::mark_saved(const std::shared_ptr<const Flame>& written) {
    saved_ = steps_[position_].origin = written;
    modified_ = flame() != saved_ && *flame() != *saved_;
}

std::optional<std::size_t> Editor::index_of(XformId id) const {
    const std::size_t index =
        id >= first_final_id ? ids().size() + (id - first_final_id) : std::ranges::find(ids(), id) - ids().begin();
    if (index >= (id >= first_final_id ? count_with_final(layer()) : ids().size())) return std::nullopt;
    return index;
}

std::size_t Editor::selected() const { return index_of(selected_).value_or(0); }

const Xform& Editor::xform() const { return xform_at(layer(), selected()); }

void Editor::select_several(std::span<const std::size_t> xforms) {
    if (xforms.empty() || std::ranges::max(xforms) >= count_with_final(layer())) return;
    if (xforms.back() != selected()) finish_step();
    also_selected_.clear();
    for (const std::size_t xform : xforms)
        also_selected_.push_back(xform < ids().size() ? ids()[xform] : first_final_id + (xform - ids().size()));
    selected_ = also_selected_.back();
    also_selected_.pop_back();
}

std::vector<std::size_t> Editor::selection() const {
    std::set<std::size_t> indices{selected()};
    for (const XformId id : also_selected_)
        if (const auto index = index_of(id)) indices.insert(*index);
    return {indices.begin(), indices.end()};
}

std::optional<std::size_t> Editor::solo() const { return solo_ ? index_of(*solo_) : std::nullopt; }

void Editor::set_solo(std::optional<std::size_t> xform) {
    solo_.reset();
    if (xform && *xform < layer().xforms.size()) solo_ = ids()[*xform];
    refresh();
}

void Editor::restructure(const std::string& name, const std::vector<std::size_t>& order, const Change& change) {
    Step step = step_after(name, [&](Flame& next) {
        if (change) change(next);
        rearrange(next.layers[layer_], order);
    });
    std::vector<XformId>& new_ids = step.layers[layer_].ids = {};
    for (const std::size_t from : order) new_ids.push_back(ids()[from]);
    commit_as_step(std::move(step));
}

void Editor::append(const std::string& name, const std::function<void(Layer&)>& change) {
    const auto first = std::ssize(layer().xforms);
    commit_as_step(step_after(name, [&](Flame& next) { change(next.layers[layer_]); }));
    const std::vector<std::size_t> all = identity_order(layer());
    select_several({all.begin() + first, all.end()});
}

void Editor::add_xform() { add_xforms("Add xform", std::array{new_xform(layer())}); }

void Editor::add_xforms(const std::string& name, std::span<const Xform> added) {
    append(name, [&](Layer& next) { append_xforms(next, added); });
}

void Editor::add_linked_xform() {
    if (final_is_selected()) throw make_error("no xform comes after the final one");
    append("Add linked xform", [&](Layer& next) { link_new_xform(next, selected()); });
}

bool Editor::can_add_final_xform() const {
    return layer().final_xforms.empty() || flame()->info.app == SourceApp::jwildfire;
}

void Editor::add_final_xform() {
    if (!can_add_final_xform()) return select(layer().xforms.size());
    commit_as_step(
        step_after("Add final xform", [&](Flame& next) { append_final_xform(next, layer_, identity_xform()); }));
    select(count_with_final(layer()) - 1);
}

void Editor::duplicate_xform() {
    append("Duplicate xform", [&](Layer& next) { duplicate_xforms(next, selection()); });
}

void Editor::delete_xform() {
    const std::vector<std::size_t> deleted = selection();
    std::vector<std::size_t> order = identity_order(layer());
    std::erase_if(order, [&](std::size_t index) { return std::ranges::binary_search(deleted, index); });
    if (order.empty()) throw make_error("a flame needs at least one xform");
    restructure("Delete xform", order, [&](Flame& next) {
        Layer& edited = next.layers[layer_];
        for (const std::size_t index : std::vector(deleted.rbegin(), deleted.rend())) {
            if (index >= edited.xforms.size())
                edited.final_xforms.erase(edited.final_xforms.begin() + long(index - edited.xforms.size()));
            else
                bypass_in_links(edited, index);
        }
    });
    select(std::min(deleted.front(), order.size() - 1));
}

void Editor::move_xform(std::size_t from, std::size_t to) {
    std::vector<std::size_t> order = identity_order(layer());
    if (from == to || std::max(from, to) >= order.size()) return;
    std::erase(order, from);
    order.insert(order.begin() + long(to), from);
    restructure("Move xform", order);
}

void Editor::add_symmetry(int kind) {
    commit_as_step(step_after("Add symmetry", [&](Flame& next) { add_symmetry_xforms(next.layers[layer_], kind); }));
}

void Editor::recolour(const std::string& name, Colouring colouring) {
    Step step = step_after(
        name, [&](Flame& next) { next.layers[layer_].palette = adjusted(colouring.base, colouring.adjustment); });
    step.layers[layer_].colouring = std::make_shared<const Colouring>(std::move(colouring));
    commit(std::move(step));
}

void Editor::set_palette(const std::string& name, Palette palette) {
    commit_as_step(step_after(name, [&](Flame& next) { next.layers[layer_].palette = std::move(palette); }));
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
