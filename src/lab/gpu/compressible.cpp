#include "backends/cuda/driver.hpp"
#include "lab/gpu/gpu.hpp"

namespace kiln::lab {
namespace {

#define KILN_CALL_DRIVER(function, ...) cuda::check(KILN_DRIVER(function)(__VA_ARGS__), "calling " #function)

/// Memory mapped through the driver. The destructor undoes those steps of the allocation that succeeded.
struct Mapping {
    decltype(&cuMemUnmap) unmap = KILN_DRIVER(cuMemUnmap);
    decltype(&cuMemAddressFree) free_address = KILN_DRIVER(cuMemAddressFree);
    decltype(&cuMemRelease) release = KILN_DRIVER(cuMemRelease);
    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    bool is_created = false, is_mapped = false;

    ~Mapping() {
        if (is_mapped) unmap(address, bytes);
        if (address != 0) free_address(address, bytes);
        if (is_created) release(handle);
    }
};

} // namespace

std::shared_ptr<void> allocate_compressible_memory(std::size_t bytes) {
    int is_supported = 0;
    KILN_CALL_DRIVER(cuDeviceGetAttribute, &is_supported, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0);
    if (is_supported == 0) return nullptr;

    CUmemAllocationProp wanted{}, granted{};
    wanted.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    wanted.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    wanted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
    std::size_t granule = 0;
    KILN_CALL_DRIVER(cuMemGetAllocationGranularity, &granule, &wanted, CU_MEM_ALLOC_GRANULARITY_MINIMUM);

    const auto mapping = std::make_shared<Mapping>();
    mapping->bytes = round_up(bytes, granule);
    KILN_CALL_DRIVER(cuMemCreate, &mapping->handle, mapping->bytes, &wanted, 0);
    mapping->is_created = true;
    KILN_CALL_DRIVER(cuMemGetAllocationPropertiesFromHandle, &granted, mapping->handle);
    if (granted.allocFlags.compressionType != CU_MEM_ALLOCATION_COMP_GENERIC) return nullptr;

    KILN_CALL_DRIVER(cuMemAddressReserve, &mapping->address, mapping->bytes, 0, 0, 0);
    KILN_CALL_DRIVER(cuMemMap, mapping->address, mapping->bytes, 0, mapping->handle, 0);
    mapping->is_mapped = true;
    const CUmemAccessDesc access{wanted.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    KILN_CALL_DRIVER(cuMemSetAccess, mapping->address, mapping->bytes, &access, 1);
    return {mapping, reinterpret_cast<void*>(mapping->address)}; // NOLINT(performance-no-int-to-ptr)
}

} // namespace kiln::lab
