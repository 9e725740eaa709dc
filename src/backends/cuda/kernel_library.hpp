#pragma once

#include "backends/cuda/disk_cache.hpp"
#include "backends/cuda/kernel_source.hpp"
#include "backends/cuda/resources.hpp"

#include <future>
#include <map>
#include <mutex>

namespace kiln::cuda {

/// An iteration kernel that is ready to launch.
struct Kernel {
    cudaFunction_t function = nullptr;
    std::shared_ptr<void> library; ///< Keeps a specialised kernel loaded; null for the general kernel.
};

/// Holds null if no compile was allowed, and the Error if compiling or loading failed.
using FutureKernel = std::shared_future<std::shared_ptr<const Kernel>>;

inline bool is_ready(const FutureKernel& kernel) {
    return kernel.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// A GPU's specialised kernels: from memory, from disk, or compiled on a thread of their own. Any thread may call it.
class KernelLibrary {
public:
    explicit KernelLibrary(int architecture) : architecture_(architecture), disk_(DiskCache::default_folder()) {}

    /// Returns at once. Without `may_compile`, only a cached kernel is found.
    FutureKernel request(const std::string& source, bool may_compile);

private:
    std::shared_ptr<const Kernel> load(const std::string& cubin) const;

    int architecture_;
    DiskCache disk_;
    std::mutex mutex_;
    std::map<std::string, FutureKernel> kernels_; ///< Last, so that compiles end before what they use does.
};

/// Lets a kernel have as much shared memory as the hardware gives a block.
void allow_all_shared_memory(cudaFunction_t function);

} // namespace kiln::cuda
