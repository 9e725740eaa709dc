#include "apps/viewer/state/keys.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

/// A document's flames while they are being rearranged.
class KeyList {
public:
    explicit KeyList(std::vector<PackFlame> flames) : flames_(std::move(flames)), rules_(flames_.front().read().loop) {
        for (const PackFlame& flame : flames_) times_.push_back(flame.read().time);
    }

    /// `wanted`, unless a key is there; then half way to the next key or to the loop's end.
    double free_time(double wanted) const {
        if (std::ranges::count(times_, wanted) == 0) return wanted;
        const auto next = std::ranges::upper_bound(times_, wanted);
        const double loop_end = times_.front() + rules_.frames.value_or(0);
        if (next == times_.end() && loop_end <= wanted) return wanted + usual_key_spacing;
        const double half_way = std::floor((wanted + (next == times_.end() ? loop_end : *next)) / 2);
        if (half_way <= wanted) throw make_error("there is no free frame after the key at frame {}", wanted);
        return half_way;
    }

    /// The last key that is not after the time, or else the first.
    Flame before(double time) const {
        return flames_[std::size_t(std::upper_bound(times_.begin() + 1, times_.end(), time) - times_.begin()) - 1]
            .read();
    }

    /// Returns the key's index.
    std::size_t insert(const PackFlame& key, double time) {
        if (std::ranges::count(times_, time) > 0) throw make_error("there is a key at frame {} already", time);
        const auto index = std::ranges::upper_bound(times_, time) - times_.begin();
        Flame flame = key.read();
        flame.time = time;
        flames_.insert(flames_.begin() + index, key.with(flame));
        times_.insert(times_.begin() + index, time);
        return std::size_t(index);
    }

    PackFlame take(std::size_t index) {
        PackFlame taken = flames_.at(index);
        flames_.erase(flames_.begin() + std::ptrdiff_t(index));
        times_.erase(times_.begin() + std::ptrdiff_t(index));
        return taken;
    }

    /// The keys, of which whichever is now the first has the loop's length and the frame rate.
    std::vector<PackFlame> finished() {
        if (const double span = times_.back() - times_.front(); rules_.frames && *rules_.frames <= span)
            rules_.frames = std::floor(span) + usual_key_spacing;
        for (PackFlame& key : flames_) {
            Flame flame = key.read();
            const LoopRules before = flame.loop, wanted = &key == &flames_.front() ? rules_ : LoopRules{};
            flame.loop.frames = wanted.frames;
            flame.loop.frames_per_second = wanted.frames_per_second;
            if (flame.loop != before) key = key.with(flame);
        }
        return flames_;
    }

private:
    std::vector<PackFlame> flames_;
    LoopRules rules_;
    std::vector<double> times_;
};

/// `change` returns the index of the key to select.
void edit_keys(ViewerState& state, const std::string& what, const std::function<std::size_t(KeyList&)>& change) {
    state.player.set_playing(false);
    state.with_pack(state.documents, [&](Document& document) {
        KeyList keys(document.flames());
        const std::size_t selected = change(keys);
        document.rearrange(what, keys.finished(), selected);
    });
}

/// The frame on screen, with the name, the credit and the rules of the key before it, which a blend leaves out.
Flame shown_as_key(const ViewerState& state, const Flame& before) {
    if (!state.player.flame()) return before;
    Flame key = *state.player.flame();
    key.info = before.info;
    key.blend = before.blend;
    key.loop = before.loop;
    return key;
}

void start_keyframes(ViewerState& state) {
    state.player.set_playing(false);
    state.with_pack(state.documents, [&](Document& document) {
        Flame first = state.flame();
        first.time = 0;
        first.loop.frames = double(state.player.frame_count());
        KeyList keys({document.at(document.index()).with(first)});
        keys.insert(PackFlame(shown_as_key(state, first)), keys.free_time(double(state.player.frame())));
        if (document.size() == 1) return document.rearrange("Add key", keys.finished(), 1);
        Document animation(FlameFile::parse(document.at(document.index()).xml(), "animation"), "Animation", {});
        animation.rearrange("Add key", keys.finished(), 1);
        state.documents.open_document(animation);
    });
}

/// Changes the rules of the flame from which a movie takes its timing.
void edit_timing(ViewerState& state, const std::string& what, const std::function<void(LoopRules&)>& change) {
    state.with_pack(state.documents, [&](Document& document) {
        std::vector<PackFlame> flames = document.flames();
        PackFlame& holder = flames[is_of_one_flame(state.player.timing.kind) ? document.index() : 0];
        Flame flame = holder.read();
        change(flame.loop);
        if (flame == holder.read()) return;
        holder = holder.with(flame);
        document.rearrange(what, flames, document.index());
    });
}

} // namespace

void add_key(ViewerState& state) {
    const Player& player = state.player;
    if (!player.is_ready()) return;
    if (player.timing.kind == MovieKind::loop) return start_keyframes(state);
    edit_keys(state, "Add key", [&](KeyList& keys) {
        const auto frame = double(player.frame());
        return keys.insert(PackFlame(shown_as_key(state, keys.before(frame))), keys.free_time(frame));
    });
}

void duplicate_key(ViewerState& state) {
    edit_keys(state, "Duplicate key", [&](KeyList& keys) {
        return keys.insert(state.document().at(state.document().index()), keys.free_time(double(state.player.frame())));
    });
}

void delete_key(ViewerState& state) {
    edit_keys(state, "Delete key", [&](KeyList& keys) {
        const Document& document = state.document();
        if (document.size() == 1) throw make_error("an animation needs at least one key");
        keys.take(document.index());
        return std::min(document.index(), document.size() - 2);
    });
}

void move_key(ViewerState& state, double frame) {
    if (frame == state.flame().time) return;
    edit_keys(state, "Move key",
              [&](KeyList& keys) { return keys.insert(keys.take(state.document().index()), frame); });
}

void set_loop_length(ViewerState& state, std::optional<double> frames) {
    const auto marks = state.player.marks();
    if (frames && !marks.empty()) frames = std::max(*frames, std::floor(marks.back() - marks.front()) + 1);
    edit_timing(state, "Loop length", [&](LoopRules& rules) { rules.frames = frames; });
}

void set_frame_rate(ViewerState& state, double frames_per_second) {
    edit_timing(state, "Frame rate", [&](LoopRules& rules) { rules.frames_per_second = frames_per_second; });
}

} // namespace kiln::viewer
