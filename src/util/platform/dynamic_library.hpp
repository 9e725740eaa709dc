#pragma once

#include <filesystem>
#include <string>

namespace kiln {

/// A shared library that is opened at run time, so that Kiln can start without it. It is never unloaded.
class DynamicLibrary {
public:
    /// With `global`, libraries that are loaded later can use this one's symbols.
    explicit DynamicLibrary(const std::string& file, bool global = false);

    bool is_loaded() const { return handle_ != nullptr; }
    /// The loader's explanation if the library is not loaded.
    const std::string& error() const { return error_; }

    /// Returns null if the library is not loaded or has no such symbol.
    void* symbol(const char* name) const;
    /// The folder that a loaded library was found in.
    std::filesystem::path folder() const;

private:
    void* handle_;
    std::string error_;
};

} // namespace kiln
