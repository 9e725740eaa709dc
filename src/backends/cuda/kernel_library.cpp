#include "backends/cuda/kernel_library.hpp"

#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvrtc.hpp"

namespace kiln::cuda {
namespace {

/// Editing makes a new structure with every added variation, so loaded kernels cannot be kept for ever.
constexpr std::size_t max_loaded = 256;

FutureKernel at_hand(std::shared_ptr<const Kernel> kernel) {
    std::promise<std::shared_ptr<const Kernel>> promise;
    promise.set_value(std::move(kernel));
    return promise.get_future();
}

} // namespace

void allow_all_shared_memory(cudaFunction_t function) {
    // The attribute is shared by all who use the kernel, so it is the device's own limit and never a lowered one.
    const int bytes = gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, enter_gpu());
    check(KILN_DRIVER(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes),
          "loading a kernel");
}

// The runtime has these calls only from CUDA 12.8 on; the driver has had them since 12.0.
std::shared_ptr<const Kernel> KernelLibrary::load(const std::string& cubin) const {
    constexpr std::string_view doing = "loading a kernel";
    enter_gpu();
    CUlibrary library = nullptr;
    check(KILN_DRIVER(cuLibraryLoadData)(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), doing);
    auto kernel = std::make_shared<Kernel>(Kernel{nullptr, {library, KILN_DRIVER(cuLibraryUnload)}});
    CUkernel found = nullptr;
    check(KILN_DRIVER(cuLibraryGetKernel)(&found, library, specialised_kernel_name), doing);
    check(KILN_DRIVER(cuKernelGetFunction)(&kernel->function, found), doing);
    allow_all_shared_memory(kernel->function);
    return kernel;
}

FutureKernel KernelLibrary::request(const std::string& source, bool may_compile) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = kernels_.find(source); found != kernels_.end()) return found->second;
    if (kernels_.size() >= max_loaded)
        std::erase_if(kernels_, [](const auto& entry) { return is_ready(entry.second); });

    const std::string key = compile_identity(source, architecture_);
    if (const auto cubin = disk_.find(key)) return kernels_[source] = at_hand(load(*cubin));
    if (!may_compile) return at_hand(nullptr);
    return kernels_[source] = std::async(std::launch::async, [this, source, key] {
               const std::string cubin = compile_kernel(source, architecture_);
               // A kernel that this driver cannot load must not reach the cache.
               auto kernel = load(cubin);
               disk_.store(key, cubin);
               return kernel;
           });
}

} // namespace kiln::cuda
