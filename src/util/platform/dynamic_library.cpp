#include "util/platform/dynamic_library.hpp"

#include <dlfcn.h>

#include <climits>

namespace kiln {

DynamicLibrary::DynamicLibrary(const std::string& file, bool global)
    : handle_(dlopen(file.c_str(), global ? RTLD_NOW | RTLD_GLOBAL : RTLD_LAZY)), error_(handle_ ? "" : dlerror()) {}

void* DynamicLibrary::symbol(const char* name) const { return handle_ ? dlsym(handle_, name) : nullptr; }

std::filesystem::path DynamicLibrary::folder() const {
    char origin[PATH_MAX] = "";
    dlinfo(handle_, RTLD_DI_ORIGIN, origin);
    return origin;
}

} // namespace kiln
