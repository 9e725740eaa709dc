#include "cuda/kernel_library.hpp"

#include "cuda/nvrtc.hpp"

namespace kiln::cuda {
namespace {

/// Editing makes a new structure with every added variation, so loaded kernels cannot be kept for ever.
constexpr std::size_t most_loaded = 256;

FutureKernel at_hand(std::shared_ptr<const Kernel> kernel) {
    std::promise<std::shared_ptr<const Kernel>> promise;
    promise.set_value(std::move(kernel));
    return promise.get_future();
}

} // namespace

void allow_all_shared_memory(const void* kernel) {
    // The attribute is shared by all who use the kernel, so it is the device's own limit and never a lowered one.
    int bytes = 0;
    check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, enter_gpu()),
          "reading its properties");
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), "loading a kernel");
}

std::shared_ptr<const Kernel> KernelLibrary::load(const std::string& cubin) const {
    enter_gpu();
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), "loading a kernel");
    auto kernel = std::make_shared<Kernel>(Kernel{nullptr, decltype(Kernel::library)(library)});
    cudaKernel_t function = nullptr;
    check(cudaLibraryGetKernel(&function, library, specialised_kernel_name), "loading a kernel");
    kernel->function = function;
    allow_all_shared_memory(function);
    return kernel;
}

FutureKernel KernelLibrary::request(const std::string& source, bool may_compile) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = kernels_.find(source); found != kernels_.end()) return found->second;
    if (kernels_.size() >= most_loaded)
        std::erase_if(kernels_, [](const auto& entry) { return is_ready(entry.second); });

    const std::string key = compile_identity(source, architecture_);
    if (const auto cubin = disk_.find(key)) return kernels_[source] = at_hand(load(*cubin));
    if (!may_compile) return at_hand(nullptr);
    return kernels_[source] = std::async(std::launch::async, [this, source, key] {
               if (!nvrtc_is_installed()) return std::shared_ptr<const Kernel>();
               const std::string cubin = compile_kernel(source, architecture_);
               disk_.store(key, cubin);
               return load(cubin);
           });
}

} // namespace kiln::cuda
