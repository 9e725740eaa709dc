#include "apps/cli/commands.hpp"

#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "flame/advice.hpp"
#include "flame/io/read.hpp"
#include "flame/motion_curves.hpp"
#include "flame/variation_names.hpp"
#include "render/checkpoint/file.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <fmt/ranges.h>

#include <set>

namespace kiln::cli {
namespace {

struct InfoOptions {
    std::vector<std::string> files;
    bool variations = false;
    std::vector<std::string> described; ///< The variations whose parameters to list.
};

void print_summary(const Flame& flame, Look look) {
    print_result("    {}x{}, quality {}, supersample {}, {}, look {}\n", flame.camera.width, flame.camera.height,
                 flame.sampling.quality, flame.sampling.supersample, summary_of_xforms(flame), name_of(look));
    if (has_motion_curves(flame, look))
        print_result("    {}\n", counted(motion_curves_of(flame).size(), "motion curve"));
    std::set<std::string> names;
    for (const Layer* layer : flame.drawn_layers())
        for_each_xform(*layer, [&](const Xform& xform) {
            for (const Variation& variation : xform.variations)
                if (variation.weight != 0) names.insert(variation_name(variation, flame.info.app));
        });
    if (!names.empty()) print_result("    variations: {}\n", fmt::join(names, ", "));
}

void print_flame(const FlameFile& file, std::size_t index) {
    print_result("{}: {}\n", index, file.name(index).empty() ? "(no name)" : excerpt(file.name(index)));
    try {
        Flame flame = file.flame(index);
        print_summary(flame, look_of(flame));
        for (const auto& [where, name] : std::exchange(flame.info.unsupported, {})) {
            const std::string line = fmt::format("(line {}", where.line);
            const bool names_line = name.find(line) != std::string::npos;
            print_result("    not supported: {}{}\n", excerpt(name), names_line ? "" : ' ' + line + ')');
        }
        for (const auto& warnings : {make_job(flame, {}).warnings, advice_on(flame, {})})
            for (const Warning& warning : warnings) print_result("    note: {}\n", with_remedy(warning));
    } catch (const InputError& error) {
        print_result("    cannot be rendered: {}\n", error.what());
    }
}

void print_checkpoint(const Checkpoint& checkpoint) {
    const Manifest& saved = checkpoint.manifest();
    checkpoint.verify();
    print_result("{}: a checkpoint that holds quality {:.6g}\n", checkpoint.name(), quality_held(saved));
    print_summary(saved.flame, saved.options.look);
    if (saved.options.shard.count > 1)
        print_result("    share {}/{}\n", saved.options.shard.index, saved.options.shard.count);
    constexpr std::size_t max_listed = 20;
    const std::span<const SeededRange> ranges = saved.passes.front().ranges();
    for (const SeededRange& range : ranges.first(std::min(ranges.size(), max_listed)))
        print_result("    samples {} to {} of seed {}\n", range.first, range.end - 1, range.seed);
    if (ranges.size() > max_listed) print_result("    and {} more\n", counted(ranges.size() - max_listed, "range"));
    for (const std::string& maker : saved.makers) print_result("    made by {}\n", excerpt(maker));
}

void print_variation_names() {
    std::set<std::string> printed;
    for (const VariationType& type : variation_types())
        if (printed.insert(lower_case(type.name)).second) print_result("{}\n", type.name);
}

/// Prints the attributes of a variation with their defaults, for each program whose files can name it.
void print_variation(const std::string& name) {
    constexpr std::pair<Dialect, std::string_view> programs[] = {{Dialect::flam3, "flam3 and Apophysis"},
                                                                 {Dialect::fractorium, "Fractorium"},
                                                                 {Dialect::jwildfire, "JWildfire"}};
    bool is_known = false;
    for (const auto& [dialect, program] : programs) {
        const auto weight = resolve_attribute(name, dialect);
        if (!weight || !weight->is_weight() ||
            (weight->type->origin == Origin::jwildfire && dialect != Dialect::jwildfire))
            continue;
        const VariationType& type = *weight->type;
        print_result("{} in files of {}\n", attribute_name(*weight, dialect), program);
        for (int i = 0; i < int(type.parameters.size()); ++i)
            if (type.parameters[i].exists_in(dialect))
                print_result("    {} = {:g}\n", attribute_name({&type, weight->stage, i}, dialect),
                             type.parameters[i].default_in(dialect));
        for (int i = 0; i < int(type.texts.size()); ++i)
            print_result("    {} = \"{}\"\n", attribute_name({&type, weight->stage, -1, i}, dialect),
                         excerpt(type.texts[i].default_text));
        is_known = true;
    }
    if (!is_known) throw make_error("there is no variation \"{}\"; --variations lists them", excerpt(name));
}

/// Returns the exit status: 0 if every file could be read, whatever its flames are like.
int info(const InfoOptions& options) {
    if (options.variations) print_variation_names();
    for (const std::string& name : options.described) print_variation(name);
    int status = 0;
    for (const std::string& path : options.files) {
        try {
            if (is_checkpoint(path)) {
                print_checkpoint(Checkpoint(path));
                continue;
            }
            const FlameFile file = FlameFile::open(path);
            print_result("{}: {}\n", path, counted(file.size(), "flame"));
            for (std::size_t index = 0; index < file.size(); ++index) print_flame(file, index);
        } catch (const Error& error) {
            if (std::ferror(stdout)) throw;
            report(error);
            status = 1;
        }
    }
    return status;
}

} // namespace

void add_info(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("info", "List a file's flames, and what Kiln would not honour");
    const auto options = std::make_shared<InfoOptions>();
    add_repeated(command, "FILE", options->files, any_text(""),
                 "Flame files, PNGs that carry their flames, or checkpoints");
    command.add_flag("--variations", options->variations, "Lists the variations that Kiln has, one a line");
    add_repeated(command, "--parameters", options->described, any_text("VARIATION"),
                 "Lists a variation's parameters and their defaults");
    command.require_option(1);
    command.callback([options] {
        if (const int status = info(*options)) throw CLI::RuntimeError(status);
    });
}

} // namespace kiln::cli
