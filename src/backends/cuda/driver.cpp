#include "backends/cuda/driver.hpp"

#include <dlfcn.h>

namespace kiln::cuda {
namespace {

void* driver_library() {
    static void* const handle = dlopen("libcuda.so.1", RTLD_LAZY);
    return handle;
}

} // namespace

bool driver_is_installed() { return driver_library() != nullptr; }

void* driver_function(const char* name) {
    void* const function = driver_is_installed() ? dlsym(driver_library(), name) : nullptr;
    if (function == nullptr) throw make_error<DeviceError>("the GPU's driver has no {}, so it needs an update", name);
    return function;
}

} // namespace kiln::cuda
