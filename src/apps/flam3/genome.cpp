#include "apps/common/console.hpp"
#include "apps/flam3/edits.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/genome_output.hpp"
#include "apps/flam3/programs.hpp"
#include "flame/animation/animation.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::flam3 {
namespace {

int frame_count() {
    const int frames = integer("nframes", 100);
    if (frames < 1) throw make_error("nframes must be at least 1, got {}", frames);
    return frames;
}

double stagger() { return std::max(real("stagger", 0), 0.0); }
Transition transition() { return {stagger(), integer("unsmoother", 0) == 0}; }

void expect_flames(const InputFlames& input, std::size_t count, std::string_view mode) {
    if (input.flames.size() != count)
        throw InputError({input.path}, "{} needs {}, and the file has {}", mode, cli::counted(count, "flame"),
                         input.flames.size());
}

/// A position in a flame's loop, or in the transition from that flame to the next.
struct SequencePosition {
    std::size_t index;
    bool is_loop;
    double phase;
};

void print_frame(GenomeOutput& output, const InputFlames& input, Flame flame, i64 frame,
                 const SequencePosition& position) {
    flame.time = double(frame);
    flame.info.name = fmt::format("{:f}", flame.time);
    output.apply_template_and_offset(flame);
    // As in flam3, a loop's frames have no rule for blending palettes, not even the template's.
    if (position.is_loop) flame.blend = {.affines = flame.blend.affines};
    const std::string action =
        fmt::format("{} {:g}", position.is_loop ? "rotate" : "interpolate", 360 * position.phase);
    const Parent from{input, position.index}, to{input, position.index + 1};
    output.print(std::move(flame), position.is_loop ? new_edit(action, {from}) : new_edit(action, {from, to}));
}

void clone_all(GenomeOutput& output, const InputFlames& input) {
    for (Flame flame : input.flames) {
        output.apply_template_and_offset(flame);
        output.print(flame, edit_of(flame));
    }
}

void every_frame(GenomeOutput& output, const InputFlames& input) {
    const std::vector<Flame>& keys = input.flames;
    const Animation animation = Animation::keyframes(keys, stagger());
    for (const Warning& warning : animation.warnings()) warn(warning.text());
    const auto key_at = [&](i64 time) {
        const auto key = std::ranges::lower_bound(keys, double(time), {}, &Flame::time);
        return key != keys.end() && key->time == double(time) ? &*key : nullptr;
    };
    const i64 last = integer("end", int(keys.back().time));
    for (i64 time = integer("begin", int(keys.front().time)); time <= last; ++time) {
        Flame flame = key_at(time) ? *key_at(time) : animation.at(double(time));
        remove_motion(flame);
        if (!key_at(time) && !key_at(time + 1)) flame.blend.affines = AffineBlend::linear;
        if (!key_at(time)) flame.info.name.clear();
        output.apply_template(flame);
        output.print(flame, edit_of(flame));
    }
}

void sequence(GenomeOutput& output, const InputFlames& input) {
    const int frames = frame_count(), loops = integer("loops", 1) != 0;
    const Animation animation = Animation::sequence(input.flames, frames, loops, transition());
    for (const Warning& warning : animation.warnings()) warn(warning.text());
    for (i64 frame = 0; frame <= animation.end_frame(); ++frame) {
        const i64 turn = frame / frames;
        const bool is_last = frame == animation.end_frame(), is_loop = is_last || turn % (loops + 1) < loops;
        print_frame(output, input, animation.at(double(frame)), frame,
                    {std::size_t(turn / (loops + 1)), is_loop, double(frame % frames) / frames});
    }
}

/// Prints the frame that the variable `frame` names, between the two neighbours that its motion blur needs.
template <class Motion> void around_frame(GenomeOutput& output, const InputFlames& input, const Motion& motion) {
    const i64 middle = integer("frame", 0);
    const double frames = frame_count();
    for (const i64 frame : {middle - 1, middle, middle + 1}) {
        const double phase = double(frame) / frames;
        print_frame(output, input, motion.at(phase), frame, {0, std::is_same_v<Motion, Loop>, phase});
    }
}

void rotate(GenomeOutput& output, const InputFlames& input) {
    expect_flames(input, 1, "rotate");
    around_frame(output, input, Loop(input.flames[0]));
}

void inter(GenomeOutput& output, const InputFlames& input) {
    expect_flames(input, 2, "inter");
    around_frame(output, input, Edge(input.flames[0], input.flames[1], transition()));
}

void strip(GenomeOutput& output, const InputFlames& input) {
    const int strips = frame_count(), index = integer("frame", 0);
    for (Flame flame : input.flames) {
        remove_motion(flame);
        flame.camera.height /= strips;
        if (flame.camera.height < 1)
            throw InputError(flame.info.location, "the flame has fewer rows than {} strips", strips);
        const double down =
            flame.camera.height * (index - (strips - 1) / 2.0) / (flame.camera.scale * std::exp2(flame.camera.zoom));
        flame.camera.centre[0] += down * std::sin(flame.camera.rotate * pi / 180);
        flame.camera.centre[1] += down * std::cos(flame.camera.rotate * pi / 180);
        output.apply_template_and_offset(flame);
        output.print(flame, edit_of(flame));
    }
}

void check_modes() {
    std::string chosen;
    for (const char* mode : {"rotate", "inter", "strip", "clone", "mutate", "cross0"}) {
        if (!variable(mode)) continue;
        if (!chosen.empty()) throw make_error("{} and {} cannot be set together", chosen, mode);
        chosen = mode;
    }
    if (variable("cross0").has_value() != variable("cross1").has_value())
        throw make_error("a cross needs both cross0 and cross1");
    if (variable("method") && chosen != "mutate" && chosen != "cross0")
        throw make_error("method needs mutate or a cross");
}

} // namespace

int genome() {
    if (variable("use_vars") && variable("dont_use_vars")) {
        cli::report(make_error("use_vars and dont_use_vars cannot be set together"));
        return usage_status;
    }
    check_modes();
    warn_if_set("apo_palette", 0, "all 256 colours are used");

    struct Mode {
        const char *name, *root;
        void (*run)(GenomeOutput&, const InputFlames&);
    };
    const bool enclosed = integer("enclosed", 1) != 0;
    const char* const pick = enclosed ? "pick" : "";
    for (const Mode& mode : {Mode{"clone_all", "clone_all", clone_all},
                             {"animate", "animate", every_frame},
                             {"sequence", enclosed ? "sequence" : "", sequence},
                             {"rotate", pick, rotate},
                             {"inter", pick, inter},
                             {"strip", pick, strip}}) {
        const auto path = variable(mode.name);
        if (!path) continue;
        GenomeOutput output(mode.root);
        mode.run(output, InputFlames(*path));
        output.close();
        return 0;
    }
    if (const auto path = variable("find_parents")) {
        const InputFlames input(*path);
        expect_flames(input, 1, "find_parents");
        cli::write_stdout(parents_of(input.flames[0]));
        return 0;
    }
    GenomeOutput output(pick);
    breed(output);
    output.close();
    return 0;
}

} // namespace kiln::flam3
