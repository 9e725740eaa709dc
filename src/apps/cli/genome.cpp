#include "apps/cli/commands.hpp"

#include "apps/cli/options.hpp"
#include "apps/common/console.hpp"
#include "breeding/breeding.hpp"
#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "util/platform/files.hpp"
#include "variations/catalog.hpp"

#include <tbb/parallel_for.h>

namespace kiln::cli {
namespace {

constexpr int max_flames = 10'000;

struct GenomeOptions {
    std::optional<u64> seed;
    int count = 1;
    std::string output;
    bool force = false;
    breeding::Options breeding;

    std::string file, flame = "0";
    breeding::Mutation mutation = breeding::Mutation::any;
    double amount = breeding::usual_amount;

    std::string other_file, other_flame;
    breeding::Crossing crossing = breeding::Crossing::any;
};

Syntax<const VariationType*> variation_syntax() {
    std::vector<std::pair<std::string_view, const VariationType*>> choices;
    for (const VariationType& type : variation_types()) choices.emplace_back(type.name, &type);
    Syntax<const VariationType*> syntax = choice(choices);
    syntax.expected = "names from kiln info --variations";
    syntax.read = [](const std::string& text) -> std::optional<const VariationType*> {
        const VariationType* type = breeding::pool_variation(text);
        return type ? std::optional(type) : std::nullopt;
    };
    return syntax;
}

Flame read_parent(const std::string& path, const std::string& which) {
    const FlameFile file = FlameFile::open(path);
    Flame flame = file.flame(file.find(which));
    warn(make_job(flame, {.ignore_unknown = true}, {.precision = false}).warnings);
    return flame;
}

std::string name_or(const Flame& flame, const char* otherwise) {
    return flame.info.name.empty() ? otherwise : flame.info.name;
}

/// Breeds and writes the flames. Each has a seed of its own, so that it can be made again alone. If `family` is not
/// empty, a flame is named by it and its seed.
void print_flames(const GenomeOptions& options, const std::string& family,
                  const std::function<breeding::Offspring(u64)>& breed) {
    const std::string output = options.output.empty() ? "/dev/stdout" : options.output;
    OutputGuard guard(options.force);
    guard.add_input(options.file);
    guard.add_input(options.other_file);
    // A redirection is the user's own doing, even one that appends to the parent's file.
    options.output.empty() ? check_writable(output) : guard.claim(output, FileKind::flames);
    const u64 first = options.seed ? *options.seed : breeding::fresh_seed();
    if (!options.seed) say(fmt::format("seed {}", first));

    std::vector<Flame> flames(options.count);
    std::vector<Warning> warnings(options.count);
    tbb::parallel_for(0, options.count, [&](int index) {
        breeding::Offspring child = breed(first + index);
        if (!family.empty()) child.flame.info.name = fmt::format("{} {}", family, first + index);
        if (!child.acceptable)
            warnings[index].message =
                fmt::format("every try at \"{}\" was empty, collapsed or washed out; this is the best",
                            excerpt(child.flame.info.name));
        flames[index] = std::move(child.flame);
    });
    std::erase(warnings, Warning{});
    warn(warnings);

    const std::string xml = flames.size() == 1 ? to_xml(flames[0]) : to_xml(flames);
    write_file(output, xml);
}

void add_common(CLI::App& command, GenomeOptions& options) {
    add_option(command, "--seed", options.seed, number<u64>("S", 0, ~0ULL),
               "One seed gives one flame on every machine; a new one by default");
    add_option(command, "--count", options.count, number("N", 1, max_flames),
               "Makes a pack, from the seeds S, S+1, ...");
    add_option(command, "-o,--output", options.output, any_text("OUT"), "Writes a flame file instead of printing");
    add_force(command, options.force);
    add_option(command, "--tries", options.breeding.tries, number("N", 1, breeding::max_tries),
               "The most candidates to look at for each flame");
}

void add_pool(CLI::App& command, breeding::Options& options) {
    add_list(command, "--variations", options.pool, variation_syntax(), "Adds no variations but these")
        ->option_text("NAME, ...");
    command.add_flag("--plugins", options.plugins, "Also uses variations that flam3 lacks")->excludes("--variations");
    add_option(command, "--symmetry", options.symmetry, number("K", -breeding::max_symmetry, breeding::max_symmetry),
               "The symmetry to add: K-fold, with a mirror if K is negative; 1 is none");
}

void add_parent(CLI::App& command, GenomeOptions& options) {
    add_option(command, "FILE", options.file, any_text(""), "A flame file, or a PNG that carries its flame")
        ->required();
    add_option(command, "--flame", options.flame, any_text("INDEX|NAME"), "The parent in FILE; 0 by default");
}

void add_random(CLI::App& command) {
    const auto options = std::make_shared<GenomeOptions>();
    add_common(command, *options);
    add_pool(command, options->breeding);
    command.callback([options] {
        print_flames(*options, "", [&](u64 seed) { return breeding::random_flame(seed, options->breeding); });
    });
}

void add_mutate(CLI::App& command) {
    const auto options = std::make_shared<GenomeOptions>();
    add_common(command, *options);
    add_parent(command, *options);
    add_option(command, "--vary", options->mutation, one_of<breeding::Mutation>(breeding::mutation_names),
               "What changes; any by default. Those from flam3 on are that program's methods");
    add_option(command, "--amount", options->amount, number("A", 0.0, 1.0), "How much, from 0 to 1; 0.3 by default");
    add_pool(command, options->breeding);
    command.callback([options] {
        const Flame parent = read_parent(options->file, options->flame);
        print_flames(*options, name_or(parent, "mutation"), [&](u64 seed) {
            return breeding::mutate(parent, seed, options->mutation, options->amount, options->breeding);
        });
    });
}

void add_cross(CLI::App& command) {
    const auto options = std::make_shared<GenomeOptions>();
    add_common(command, *options);
    add_parent(command, *options);
    add_option(command, "OTHER", options->other_file, any_text(""), "The other parent's file, if that is not FILE");
    add_option(command, "--with", options->other_flame, any_text("INDEX|NAME"),
               "The other parent; by default 0 in OTHER, or 1 in FILE");
    add_option(command, "--method", options->crossing, one_of<breeding::Crossing>(breeding::crossing_names),
               "All xforms of both, a blend of them, or some of each; any by default");
    command.callback([options] {
        const bool one_file = options->other_file.empty();
        if (one_file && FlameFile::open(options->file).size() == 1)
            throw InputError({options->file}, "there is only one flame here, so give its partner's file too");
        const std::string which = !options->other_flame.empty() ? options->other_flame : one_file ? "1" : "0";
        const Flame first = read_parent(options->file, options->flame);
        const Flame second = read_parent(one_file ? options->file : options->other_file, which);
        print_flames(*options, name_or(first, "flame") + " x " + name_or(second, "flame"), [&](u64 seed) {
            return breeding::cross(first, second, seed, options->crossing, options->breeding);
        });
    });
}

} // namespace

void add_genome(CLI::App& program) {
    CLI::App& command = *program.add_subcommand("genome", "Make flames: at random, by mutation or by crossing");
    add_random(*command.add_subcommand("random", "Print a random flame, framed and exposed"));
    add_mutate(*command.add_subcommand("mutate", "Print a mutation of a flame"));
    add_cross(*command.add_subcommand("cross", "Print a cross of two flames"));
}

} // namespace kiln::cli
