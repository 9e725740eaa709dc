#include "backends/cuda/faults.hpp"

namespace kiln::cuda {
namespace {

std::string_view remedy_for(cudaError_t status) {
    switch (status) {
    case cudaErrorMemoryAllocation: return "close other programs that use the GPU, which nvidia-smi lists";
    case cudaErrorDevicesUnavailable:
        return "another program has the GPU to itself, so wait for it to end or choose another GPU";
    case cudaErrorStubLibrary: return "take the toolkit's stubs folder out of LD_LIBRARY_PATH";
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
        return "update the driver, or build Kiln for this one with KILN_FETCH_CUDA=1 scripts/run";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "this build has no code for the card, so build Kiln again without CMAKE_CUDA_ARCHITECTURES";
    case cudaErrorNoDevice:
        return "check that nvidia-smi lists the card, and that CUDA_VISIBLE_DEVICES does not hide it";
    case cudaErrorOperatingSystem:
    case cudaErrorNotPermitted: return "check that this user, sandbox or container may open /dev/nvidia*";
    case cudaErrorSystemNotReady: return "start the service nvidia-fabricmanager";
    case cudaErrorSystemDriverMismatch: return "this happens after an update of the driver, so restart the computer";
    case cudaErrorCompatNotSupportedOnDevice:
        return "restart the computer if the driver was updated, or else remove the package cuda-compat";
    case cudaErrorUnknown:
        return "this happens after a suspend, so restart the computer, or close all CUDA programs and run "
               "sudo rmmod nvidia_uvm && sudo modprobe nvidia_uvm";
    case cudaErrorLaunchTimeout:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorContextIsDestroyed: return "start Kiln again to use the GPU";
    default: return {};
    }
}

} // namespace

std::string describe_fault(cudaError_t status) {
    const std::string_view remedy = remedy_for(status);
    return fmt::format("{} (CUDA error {}){}{}", cudaGetErrorString(status), int(status), remedy.empty() ? "" : "; ",
                       remedy);
}

void check(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    // The runtime would otherwise report this error again from a later call.
    cudaGetLastError();
    throw make_error<DeviceError>("the GPU failed while {}: {}", doing, describe_fault(status));
}

} // namespace kiln::cuda
