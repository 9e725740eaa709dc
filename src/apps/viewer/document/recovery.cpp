#include "apps/viewer/document/recovery.hpp"

#include "flame/limits.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/platform/user_folders.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <random>
#include <sstream>
#include <utility>

namespace kiln::viewer {

namespace fs = std::filesystem;

fs::path recovery_folder() { return user_state.path_of("recovery"); }

std::unique_ptr<RecoveryFile> RecoveryFile::try_lock(const fs::path& path) try {
    std::unique_ptr<RecoveryFile> file(new RecoveryFile(path));
    return file->lock_.status() == FileLock::Status::held ? std::move(file) : nullptr;
} catch (const std::system_error&) {
    return nullptr;
}

std::unique_ptr<RecoveryFile> RecoveryFile::create(const fs::path& folder) {
    if (folder.empty()) throw make_error("neither XDG_STATE_HOME nor HOME is set");
    std::error_code reported_below;
    fs::create_directories(folder, reported_below);
    std::random_device random;
    auto file = try_lock(folder / fmt::format("{:08x}{:08x}.flame", random(), random()));
    if (!file) throw make_error("cannot lock a file in {}", folder.string());
    return file;
}

std::unique_ptr<RecoveryFile> RecoveryFile::claim(const fs::path& folder) {
    std::vector<std::pair<fs::file_time_type, fs::path>> found;
    std::error_code error, gone;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error))
        if (entry->path().extension() == ".flame") found.emplace_back(entry->last_write_time(gone), entry->path());
    std::ranges::sort(found, std::greater());
    for (const auto& [time, path] : found)
        if (auto file = try_lock(path); file && fs::exists(path, gone)) return file;
    return nullptr;
}

void RecoveryFile::store(const UnsavedWork& work) const {
    if (work.flames.empty()) return discard();
    std::string places;
    for (const std::size_t index : work.places) places += fmt::format("{} ", index);
    pugi::xml_document header;
    pugi::xml_node origin = header.append_child("origin");
    origin.append_attribute("path") = work.path.c_str();
    origin.append_attribute("fingerprint") = work.fingerprint;
    origin.append_attribute("places") = places.c_str();
    std::ostringstream text;
    origin.print(text);
    OutputFile file(path_);
    file.append(pack_xml(work.flames, text.str()));
    file.sync();
    file.commit();
}

UnsavedWork RecoveryFile::load() const {
    const std::string text = read_file(path_, limits::file_bytes);
    const FlameFile file = FlameFile::parse(text, path_);
    // Only the first element is needed, and pugixml keeps what it parsed before any fault.
    pugi::xml_document header;
    header.load_string(text.c_str());
    const pugi::xml_node origin = header.child("flames").child("origin");
    UnsavedWork work{origin.attribute("path").value(), origin.attribute("fingerprint").as_ullong(), flames_in(file)};
    std::istringstream places(origin.attribute("places").value());
    for (std::size_t index = 0; places >> index;) work.places.push_back(index);
    if (!origin || (!work.places.empty() && work.places.size() != file.size()))
        throw InputError({path_}, "it does not say where its flames came from");
    return work;
}

void RecoveryFile::discard() const {
    std::error_code ignored;
    fs::remove(path_, ignored);
}

} // namespace kiln::viewer
