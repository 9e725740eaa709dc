// A document's flames and its history. document_files.cpp reads and writes it.

#include "apps/viewer/document/document.hpp"

#include "flame/limits.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <atomic>
#include <unordered_set>

namespace kiln::viewer {
namespace {

/// The first flame without a fault from `wanted` on, going round, and the fault of `wanted` if it has one.
std::pair<std::size_t, std::string> first_good_flame(const std::vector<PackFlame>& flames, std::size_t wanted) {
    wanted = std::min(wanted, flames.size() - 1);
    std::string fault;
    for (std::size_t tried = 0; tried < flames.size(); ++tried) {
        const std::size_t index = (wanted + tried) % flames.size();
        try {
            flames[index].read();
            return {index, fault};
        } catch (const Error& error) {
            if (tried == 0) fault = error.what();
        }
    }
    throw make_error("{}", fault);
}

} // namespace

Document::Document(FlameFile file, std::string title, std::filesystem::path path, std::size_t wanted)
    : file_(std::move(file)), title_(std::move(title)), path_(std::move(path)) {
    const std::vector<PackFlame> flames = flames_in(file_);
    std::tie(wanted, skipped_flame_error_) = first_good_flame(flames, wanted);
    for (const PackFlame& flame : flames) saved_order_.push_back(add(flame));
    arrangements_.push_back({.order = std::make_shared<const std::vector<FlameId>>(saved_order_)});
    go_to(0, wanted);
}

FlameId Document::add(PackFlame flame) {
    static std::atomic<FlameId> last_id = 0;
    const FlameId id = flame.id = ++last_id;
    flames_.emplace(id, std::move(flame));
    return id;
}

void Document::select(std::size_t index) {
    const FlameId id = order().at(index);
    if (!editors_.contains(id)) editors_.emplace(id, read(index));
    index_ = index;
    marked_ = {index};
    std::erase_if(editors_, [&](const auto& entry) { return entry.first != id && !entry.second.has_history(); });
}

void Document::mark(std::vector<std::size_t> indices) {
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    marked_ = indices.empty() ? std::vector{index_} : std::move(indices);
}

PackFlame Document::at(std::size_t index) const {
    PackFlame flame = flames_.at(order().at(index));
    const auto found = editors_.find(flame.id);
    if (found != editors_.end() && found->second.modified()) flame.flame = found->second.flame();
    return flame;
}

std::vector<PackFlame> Document::flames() const {
    std::vector<PackFlame> all;
    for (std::size_t index = 0; index < size(); ++index) all.push_back(at(index));
    return all;
}

std::vector<PackFlame> Document::marked_flames() const {
    std::vector<PackFlame> marked;
    marked.reserve(marked_.size());
    for (const std::size_t index : marked_) marked.push_back(at(index));
    return marked;
}

std::string Document::name(std::size_t index) const {
    const PackFlame flame = at(index);
    return trimmed(flame.name()).empty() ? fmt::format("Flame {}", index) : excerpt(flame.name());
}

void Document::rearrange(const std::string& name, const std::vector<PackFlame>& flames, std::size_t selected) {
    if (flames.empty()) throw make_error("a pack needs at least one flame");
    if (flames.size() > limits::flames) throw make_error("a pack holds at most {} flames", limits::flames);
    const auto is_unchanged = [&](const PackFlame& flame) {
        return index_of_.contains(flame.id) && flame == at(index_of_.at(flame.id));
    };
    // A fault in a file's text can be saved as it is, but a fault in an edit could not.
    for (const PackFlame& flame : flames)
        if (flame.flame && !is_unchanged(flame)) flame.read();
    selected = first_good_flame(flames, selected).first;

    std::vector<FlameId> ids;
    ids.reserve(flames.size());
    std::unordered_set<FlameId> kept;
    for (const PackFlame& flame : flames)
        ids.push_back(is_unchanged(flame) && kept.insert(flame.id).second ? flame.id : add(flame));
    if (ids == order()) return select(selected);

    editor().finish_step();
    drop_undone_arrangements();
    arrangements_.push_back({name, editing::next_step_number(),
                             std::make_shared<const std::vector<FlameId>>(std::move(ids)), index_, selected});
    for (; arrangements_.size() > editing::Editor::max_steps + 1; arrangements_.pop_front())
        forget(arrangements_[0], arrangements_[1]);
    go_to(arrangements_.size() - 1, selected);
}

void Document::drop_undone_arrangements() {
    for (; arrangements_.size() > position_ + 1; arrangements_.pop_back())
        forget(arrangements_.back(), arrangements_[arrangements_.size() - 2]);
}

void Document::forget(const Arrangement& dropped, const Arrangement& neighbour) {
    const std::unordered_set<FlameId> kept(neighbour.order->begin(), neighbour.order->end());
    for (const FlameId id : *dropped.order) {
        if (kept.contains(id)) continue;
        flames_.erase(id);
        editors_.erase(id);
    }
}

void Document::go_to(std::size_t position, std::size_t selected) {
    position_ = position;
    index_of_.clear();
    for (std::size_t index = 0; index < size(); ++index) index_of_[order()[index]] = index;
    select(first_good_flame(flames(), selected).first);
}

Document::Step Document::latest_step() const {
    Step latest;
    if (position_ > 0) latest = {arrangements_[position_].name, arrangements_[position_].number};
    for (const auto& [id, editor] : editors_)
        if (editor.done_step() > latest.number && index_of_.contains(id))
            latest = {editor.to_undo(), editor.done_step(), id};
    return latest;
}

Document::Step Document::to_undo() const {
    if (editor().done_step() <= arrangements_[position_].number) return latest_step();
    return {editor().to_undo(), editor().done_step(), order()[index_]};
}

Document::Step Document::to_redo() const {
    // A new step anywhere ends the redoing of the pack and of other flames. The selected flame's own steps stay.
    const editing::StepNumber latest = latest_step().number;
    Step next;
    if (position_ + 1 < arrangements_.size() && arrangements_[position_ + 1].number > latest)
        next = {arrangements_[position_ + 1].name, arrangements_[position_ + 1].number};
    const auto comes_first = [&](editing::StepNumber number) {
        return number && (!next.number || number < next.number);
    };
    if (comes_first(editor().undone_step())) return {editor().to_redo(), editor().undone_step(), order()[index_]};
    for (const auto& [id, editor] : editors_)
        if (editor.undone_step() > latest && comes_first(editor.undone_step()) && index_of_.contains(id))
            next = {editor.to_redo(), editor.undone_step(), id};
    return next;
}

void Document::undo() {
    if (const Step step = to_undo(); step.flame) {
        select(index_of_.at(step.flame));
        editor().undo();
        // An edit that was made after a step of the pack had been undone has taken that step's place.
        if (position_ + 1 < arrangements_.size() && arrangements_[position_ + 1].number < step.number)
            drop_undone_arrangements();
    } else if (step.number) {
        go_to(position_ - 1, arrangements_[position_].selected_before);
    }
}

void Document::redo() {
    if (const Step step = to_redo(); step.flame) {
        select(index_of_.at(step.flame));
        editor().redo();
    } else if (step.number) {
        go_to(position_ + 1, arrangements_[position_ + 1].selected_after);
    }
}

bool Document::modified() const {
    return is_rearranged() || std::ranges::any_of(editors_, [&](const auto& entry) {
               return entry.second.modified() && index_of_.contains(entry.first);
           });
}

bool Document::modified(std::size_t index) const {
    const PackFlame flame = at(index);
    return flame.flame || flame.file != file_ || flame.index >= saved_order_.size() ||
           saved_order_[flame.index] != flame.id;
}

bool Document::has_other_edits() const {
    std::vector<FlameId> present = order(), saved = saved_order_;
    for (std::vector<FlameId>* ids : {&present, &saved}) std::erase(*ids, order()[index_]);
    return present != saved || std::ranges::any_of(present, [&](FlameId id) { return modified(index_of_.at(id)); });
}

} // namespace kiln::viewer
