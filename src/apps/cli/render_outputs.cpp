#include "apps/cli/render_outputs.hpp"

#include "apps/cli/inputs.hpp"
#include "apps/common/console.hpp"
#include "image/writer.hpp"
#include "render/mpi/ranks.hpp"

#include <numeric>
#include <set>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Gives each picture a path of its own. The output is a folder for NAME.png, or a file name that gets -NAME before its
/// ending.
class PictureNames {
public:
    explicit PictureNames(const fs::path& output) : is_folder_(is_folder(output) || !names_picture(output)) {
        folder_ = is_folder_ ? output : output.parent_path();
        if (is_folder_ && Ranks::current().leads()) make_folder(output);
        if (!is_folder_)
            std::tie(before_, after_) = std::pair(output.stem().native() + '-', output.extension().native());
    }

    /// A name that is taken gets the flame's index, and then a count.
    fs::path path_for(const fs::path& subfolder, const std::string& stem, std::size_t index) {
        const auto path_of = [&](const std::string& suffix) {
            return folder_ / subfolder / (before_ + stem + suffix + after_);
        };
        fs::path path = path_of("");
        if (take(path) || take(path = path_of(fmt::format("-{}", index)))) return path;
        std::size_t& count = counts_[path];
        while (!take(path = path_of(fmt::format("-{}-{}", index, index + count++)))) {
        }
        return path;
    }

private:
    /// Some file systems ignore case.
    bool take(const fs::path& path) { return taken_.insert(lower_case(path.native())).second; }

    bool is_folder_;
    fs::path folder_;
    std::string before_, after_ = ".png";
    std::set<std::string> taken_;
    std::map<fs::path, std::size_t> counts_;
};

/// The flame's name as a file's; empty if it has none.
std::string stem_of(const FlameFile& file, std::size_t index) {
    const std::string stem = safe_file_name(file.name(index));
    return stem == safe_file_name("") ? "" : stem;
}

void add_one_file(PictureList& list, const RenderArguments& arguments) {
    const FlameFile file = open_flames(arguments);
    if (arguments.which != "all") {
        if (!arguments.which && file.size() > 1 && Ranks::current().leads())
            say(fmt::format("{} holds {} flames; rendering the first (see --flame)", arguments.file, file.size()));
        const std::size_t index = arguments.which ? file.find(*arguments.which) : 0;
        list.pictures.push_back({file, {arguments.file, index, file.name(index), arguments.output}});
        return;
    }
    const fs::path input = arguments.file.empty() ? arguments.options.resume.native() : arguments.file;
    PictureNames names(arguments.output);
    for (std::size_t index = 0; index < file.size(); ++index) {
        std::string stem = stem_of(file, index);
        if (stem.empty()) stem = fmt::format("{}-{}", safe_file_name(input.stem().native()), index);
        list.pictures.push_back({file, {input, index, file.name(index), names.path_for({}, stem, index)}});
    }
}

/// A picture is named by its file, and in a pack by its flame too.
void add_input(PictureList& list, const Input& input, const RenderArguments& arguments, PictureNames& names) try {
    if (!input.error.empty()) throw Error(input.error);
    const FlameFile file = FlameFile::open(input.path);
    std::vector<std::size_t> indices(file.size());
    std::iota(indices.begin(), indices.end(), 0);
    if (arguments.which && arguments.which != "all") indices = {file.find(*arguments.which)};
    for (const std::size_t index : indices) {
        std::string stem = safe_file_name(input.path.stem().native());
        const std::string own = stem_of(file, index);
        if (file.size() > 1) stem += '-' + (own.empty() ? std::to_string(index) : own);
        list.pictures.push_back(
            {file, {input.path, index, file.name(index), names.path_for(input.subfolder, stem, index)}});
    }
} catch (const Error& error) {
    if (Ranks::current().leads()) report(error);
    ++list.bad_files;
}

/// Returns a flag for each picture, which is 0 if it may not be written and the others may.
std::vector<int> claim_outputs(const RenderArguments& arguments, std::span<const Input> inputs,
                               const PictureList& list) {
    OutputGuard guard(arguments.force);
    for (const Input& input : inputs) guard.add_input(input.path);
    guard.add_input(arguments.options.resume);
    // The renderer goes on from a checkpoint that is there, or refuses it.
    guard.reserve(arguments.options.checkpoint);
    std::vector<int> claimed;
    for (const auto& [file, picture] : list.pictures) {
        int& is_claimed = claimed.emplace_back(1);
        try {
            if (picture.path.empty()) continue;
            if (arguments.takes_many && picture.path.has_parent_path()) make_folder(picture.path.parent_path());
            claim_output(guard, picture.path, FileKind::picture);
            check_image_path(picture.path);
        } catch (const Error& error) {
            if (!arguments.takes_many) throw;
            report(error);
            is_claimed = 0;
        }
    }
    claim_output(guard, arguments.stats, FileKind::report);
    return claimed;
}

} // namespace

PictureList list_pictures(const RenderArguments& arguments) {
    const Ranks& ranks = Ranks::current();
    const std::vector<Input> inputs = list_inputs(arguments.inputs);
    PictureList list;
    if (arguments.takes_many) {
        PictureNames names(arguments.output);
        for (const Input& input : inputs) add_input(list, input, arguments, names);
    } else {
        add_one_file(list, arguments);
    }
    if (ranks.leaders(list.pictures.size()) != list.pictures.size())
        throw make_error("the flames to render are not those of rank 0");

    const auto claimed = ranks.leads() ? claim_outputs(arguments, inputs, list) : std::vector(list.pictures.size(), 1);
    for (std::size_t at = 0; PictureList::Entry & entry : std::exchange(list.pictures, {})) {
        if (ranks.leaders(claimed[at++]))
            list.pictures.push_back(std::move(entry));
        else
            ++list.refused_pictures;
    }
    return list;
}

} // namespace kiln::cli
