#include "base/files.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <random>
#include <system_error>

namespace kiln {
namespace {

namespace fs = std::filesystem;

template <class Result> Result checked(Result result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

class OpenFile {
public:
    OpenFile(const fs::path& path, int flags) : descriptor_(checked(::open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
    ~OpenFile() {
        if (descriptor_ >= 0) ::close(descriptor_);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor() const { return descriptor_; }

    void write_and_close(std::string_view bytes) {
        while (!bytes.empty())
            bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()))));
        checked(::close(std::exchange(descriptor_, -1)));
    }

private:
    int descriptor_;
};

/// A new file beside `target`, removed unless it takes the target's place.
class Replacement {
public:
    explicit Replacement(const fs::path& target)
        : target_(target), path_(target.parent_path() / fmt::format(".kiln-{}-{:x}", getpid(), std::random_device()())),
          file_(path_, O_WRONLY | O_CREAT | O_EXCL) {}
    ~Replacement() { ::unlink(path_.c_str()); }

    void commit(std::string_view bytes) {
        struct stat old {};
        if (::stat(target_.c_str(), &old) == 0) ::fchmod(file_.descriptor(), old.st_mode & 0777);
        file_.write_and_close(bytes);
        fs::rename(path_, target_);
    }

private:
    fs::path target_, path_;
    OpenFile file_;
};

/// The ordinary file that writing to `path` replaces; none for a device, a pipe or one of our own descriptors.
std::optional<fs::path> file_to_replace(const fs::path& path) {
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status) || !path.has_filename())
        throw std::system_error(std::make_error_code(std::errc::is_a_directory));
    if (fs::exists(status)) checked(::access(path.c_str(), W_OK));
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

bool is_windows_device(std::string_view name) {
    const std::string stem = lower_case(name.substr(0, name.find('.')));
    const bool port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] <= '9';
    return port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

} // namespace

std::string read_file(const fs::path& path, std::size_t limit) try {
    const OpenFile file(path, O_RDONLY);
    const auto check_size = [&](std::size_t size) {
        if (size > limit) throw InputError({path}, "the file is larger than the limit of {} MiB", limit >> 20);
        return size;
    };
    struct stat status {};
    checked(::fstat(file.descriptor(), &status));
    std::string bytes;
    bytes.reserve(check_size(status.st_size));
    std::array<char, 1 << 16> block;
    while (const ssize_t count = checked(TEMP_FAILURE_RETRY(::read(file.descriptor(), block.data(), block.size())))) {
        check_size(bytes.size() + count);
        bytes.append(block.data(), count);
    }
    return bytes;
} catch (const std::system_error& error) {
    throw InputError({path}, "cannot read the file: {}", error.code().message());
}

void write_file(const fs::path& path, std::string_view bytes) {
    naming_failures(path, [&] {
        if (const auto target = file_to_replace(path))
            Replacement(*target).commit(bytes);
        else
            OpenFile(path, O_WRONLY | O_APPEND).write_and_close(bytes);
    });
}

void check_writable(const fs::path& path) {
    naming_failures(path, [&] {
        if (const auto target = file_to_replace(path)) const Replacement trial(*target);
    });
}

std::string safe_file_name(std::string_view text) {
    std::string name;
    for (const char c : text) {
        const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80);
        if (letter || (c >= '0' && c <= '9') || c == '-' || c == '.')
            name += c;
        else if (!name.ends_with('_'))
            name += '_';
    }
    constexpr std::string_view edges = "._-";
    name = std::string(trimmed(truncated(trimmed(name, edges), 120), edges));
    if (name.empty()) return "unnamed";
    return is_windows_device(name) ? '_' + name : name;
}

} // namespace kiln
