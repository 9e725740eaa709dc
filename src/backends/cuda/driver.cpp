#include "backends/cuda/driver.hpp"

#include "util/platform/dynamic_library.hpp"

namespace kiln::cuda {
namespace {

const DynamicLibrary& driver_library() {
    static const DynamicLibrary driver("libcuda.so.1");
    return driver;
}

} // namespace

bool driver_is_installed() { return driver_library().is_loaded(); }

void* driver_function(const char* name) {
    void* const function = driver_library().symbol(name);
    if (function == nullptr) throw make_error<DeviceError>("the GPU's driver has no {}, so it needs an update", name);
    return function;
}

} // namespace kiln::cuda
