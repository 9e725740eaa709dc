#include "base/output_file.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <sys/stat.h>

#include <random>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// The ordinary file that writing to `path` replaces; none for a device, a pipe or one of our own descriptors.
std::optional<fs::path> file_to_replace(const fs::path& path) {
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status) || !path.has_filename())
        throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    if (fs::exists(status)) checked_call(::access(path.c_str(), W_OK));
    if (fs::is_other(status)) return std::nullopt;
    fs::path target = fs::absolute(path);
    while (fs::is_symlink(target)) {
        const fs::path folder = fs::canonical(target.parent_path());
        if (folder.native().starts_with("/proc/")) return std::nullopt;
        target = folder / fs::read_symlink(target);
    }
    return target;
}

void naming_failures(const fs::path& path, const auto& write) {
    try {
        write();
    } catch (const std::system_error& error) {
        const bool no_folder = error.code() == std::errc::no_such_file_or_directory;
        throw Error("cannot write {}: {}", path.string(), no_folder ? "no such folder" : error.code().message());
    }
}

} // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    naming_failures(path_, [&] {
        if (const auto target = file_to_replace(path_)) {
            target_ = *target;
            // Up to the last dash, the name is the same for every attempt at one target.
            temporary_ = target_.parent_path() / fmt::format(".kiln-{:x}-{}{:08x}", fs::hash_value(target_.filename()),
                                                             getpid(), std::random_device()());
            file_.emplace(temporary_, O_WRONLY | O_CREAT | O_EXCL);
            struct stat old {};
            if (::stat(target_.c_str(), &old) == 0) ::fchmod(file_->descriptor(), old.st_mode & 0777);
        } else {
            file_.emplace(path_, O_WRONLY | O_APPEND);
        }
    });
}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::append(std::string_view bytes) {
    naming_failures(path_, [&] {
        while (!bytes.empty())
            bytes.remove_prefix(
                checked_call(TEMP_FAILURE_RETRY(::write(file_->descriptor(), bytes.data(), bytes.size()))));
    });
}

void OutputFile::write_at(u64 offset, std::string_view bytes) {
    naming_failures(path_, [&] {
        // What is written directly is open for appending, where Linux ignores the offset.
        if (temporary_.empty()) throw std::system_error(std::make_error_code(std::errc::invalid_seek));
        for (std::size_t done = 0; done < bytes.size();)
            done += checked_call(
                TEMP_FAILURE_RETRY(::pwrite(file_->descriptor(), &bytes[done], bytes.size() - done, offset + done)));
    });
}

void OutputFile::sync() {
    if (!temporary_.empty()) naming_failures(path_, [&] { checked_call(::fsync(file_->descriptor())); });
}

void OutputFile::commit() {
    naming_failures(path_, [&] {
        file_->close();
        if (!temporary_.empty()) fs::rename(temporary_, target_);
    });
}

void check_writable(const fs::path& path) {
    naming_failures(path, [&] {
        if (file_to_replace(path)) const OutputFile trial(path);
    });
}

} // namespace kiln
