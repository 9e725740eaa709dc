#include "apps/cli/commands.hpp"

#include "apps/cli/json.hpp"
#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "render/checkpoint/file.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <fmt/ranges.h>

#include <set>

namespace kiln::cli {
namespace {

struct InfoOptions {
    std::vector<std::string> files;
    bool variations = false, json = false;
    std::vector<std::string> described; ///< The variations whose parameters to list.
};

void print_details(const ListedFlame& flame) {
    if (const auto& contents = flame.contents) {
        print_result("    {}x{}, quality {}, supersample {}, {}, look {}\n", contents->size.width,
                     contents->size.height, contents->quality, contents->supersample, contents->xforms,
                     name_of(contents->look));
        if (contents->motion_curves > 0) print_result("    {}\n", counted(contents->motion_curves, "motion curve"));
        if (!contents->variations.empty()) print_result("    variations: {}\n", fmt::join(contents->variations, ", "));
    }
    for (const auto& [where, name] : flame.unsupported) {
        const std::string line = fmt::format("(line {}", where.line);
        const bool names_line = name.find(line) != std::string::npos;
        print_result("    not supported: {}{}\n", excerpt(name), names_line ? "" : ' ' + line + ')');
    }
    for (const std::string& note : flame.notes) print_result("    note: {}\n", note);
    if (!flame.error.empty()) print_result("    cannot be rendered: {}\n", flame.error);
}

void print_checkpoint(const ListedFile& file, const Manifest& saved) {
    print_result("{}: a checkpoint that holds quality {:.6g}\n", file.path, quality_held(saved));
    print_details(file.flames.front());
    if (saved.options.shard.count > 1)
        print_result("    share {}/{}\n", saved.options.shard.index, saved.options.shard.count);
    constexpr std::size_t max_listed = 20;
    const std::span<const SeededRange> ranges = saved.passes.front().ranges();
    for (const SeededRange& range : ranges.first(std::min(ranges.size(), max_listed)))
        print_result("    samples {} to {} of seed {}\n", range.first, range.end - 1, range.seed);
    if (ranges.size() > max_listed) print_result("    and {} more\n", counted(ranges.size() - max_listed, "range"));
    for (const std::string& maker : saved.makers) print_result("    made by {}\n", excerpt(maker));
}

void print_file(const ListedFile& file) {
    if (file.checkpoint) return print_checkpoint(file, *file.checkpoint);
    print_result("{}: {}\n", file.path, counted(file.flames.size(), "flame"));
    for (std::size_t index = 0; const ListedFlame& flame : file.flames) {
        print_result("{}: {}\n", index++, flame.name.empty() ? "(no name)" : excerpt(flame.name));
        print_details(flame);
    }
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
    std::vector<ListedFile> files;
    for (const Input& input : list_inputs(options.files)) {
        ListedFile file = list_file(input);
        if (!file.error.empty()) {
            report(Error(file.error));
            status = 1;
        }
        if (options.json)
            files.push_back(std::move(file));
        else if (file.error.empty())
            print_file(file);
    }
    if (options.json) print_listing(files);
    return status;
}

} // namespace

void add_info(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("info", "List a file's flames, and what Kiln would not honour");
    const auto options = std::make_shared<InfoOptions>();
    add_repeated(command, "FILE", options->files, any_text(""),
                 "Flame files, folders of them, PNGs that carry their flames, or checkpoints");
    command.add_flag("--variations", options->variations, "Lists the variations that Kiln has, one a line");
    add_repeated(command, "--parameters", options->described, any_text("VARIATION"),
                 "Lists a variation's parameters and their defaults");
    command.add_flag("--json", options->json, "Prints the same as JSON")->needs("FILE");
    command.require_option(1, 2);
    command.callback([options] {
        if (int(!options->files.empty()) + int(options->variations) + int(!options->described.empty()) > 1)
            throw make_error<UsageError>("FILE, --variations and --parameters do not go together");
        if (const int status = info(*options)) throw CLI::RuntimeError(status);
    });
}

} // namespace kiln::cli
