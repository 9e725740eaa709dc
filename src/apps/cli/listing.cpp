#include "apps/cli/listing.hpp"

#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "flame/advice.hpp"
#include "flame/motion_curves.hpp"
#include "flame/variation_names.hpp"
#include "render/checkpoint/file.hpp"

namespace kiln::cli {
namespace {

ListedFlame::Contents contents_of(const Flame& flame, Look look) {
    ListedFlame::Contents contents{{flame.width(), flame.height()},
                                   flame.sampling.quality,
                                   flame.sampling.supersample,
                                   summary_of_xforms(flame),
                                   look};
    if (has_motion_curves(flame, look)) contents.motion_curves = motion_curves_of(flame).size();
    for (const Layer* layer : flame.drawn_layers())
        for_each_xform(*layer, [&](const Xform& xform) {
            for (const Variation& variation : xform.variations)
                if (variation.weight != 0) contents.variations.insert(variation_name(variation, flame.info.app));
        });
    return contents;
}

ListedFlame list_flame(const FlameFile& file, std::size_t index) {
    ListedFlame listed{file.name(index)};
    try {
        Flame flame = file.flame(index);
        listed.contents = contents_of(flame, look_of(flame));
        listed.unsupported = flame.unsupported();
        flame.forget_unsupported();
        for (const auto& warnings : {make_job(flame, {}).warnings, advice_on(flame, {})})
            for (const Warning& warning : warnings) listed.notes.push_back(with_remedy(warning));
    } catch (const Error& error) {
        listed.error = error.what();
    }
    return listed;
}

} // namespace

ListedFile list_file(const Input& input) try {
    ListedFile listed{.path = input.path, .error = input.error};
    if (!listed.error.empty()) return listed;
    if (is_checkpoint(input.path)) {
        const Checkpoint checkpoint(input.path);
        checkpoint.verify();
        const Manifest& saved = listed.checkpoint.emplace(checkpoint.manifest());
        listed.flames = {{saved.flame.name(), contents_of(saved.flame, saved.options.look)}};
        return listed;
    }
    const FlameFile file = FlameFile::open(input.path);
    for (std::size_t index = 0; index < file.size(); ++index) listed.flames.push_back(list_flame(file, index));
    return listed;
} catch (const Error& error) {
    return {.path = input.path, .error = error.what()};
}

} // namespace kiln::cli
