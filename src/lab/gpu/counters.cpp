#include "lab/gpu/gpu.hpp"

#if __has_include(<cupti_range_profiler.h>)

#include "backends/cuda/driver.hpp"
#include "util/platform/dynamic_library.hpp"

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

namespace kiln::lab {
namespace {

void* symbol(const char* name) {
    static const std::string file = fmt::format("libcupti.so.{}", CUDA_VERSION / 1000);
    static const DynamicLibrary library(file);
    if (!library.is_loaded())
        throw make_error("{} was not found; install CUPTI, or add its folder to LD_LIBRARY_PATH", file);
    void* function = library.symbol(name);
    if (function == nullptr) throw make_error("{} has no {}; install CUPTI 12.6 or later", file, name);
    return function;
}

void check(CUptiResult status, const char* call) {
    if (status == CUPTI_SUCCESS) return;
    const char* cause = "an unknown error";
    reinterpret_cast<decltype(&cuptiGetResultString)>(symbol("cuptiGetResultString"))(status, &cause);
    throw make_error(
        "{} failed with {}. Counters need root (in a container, CAP_SYS_ADMIN), or the nvidia module loaded "
        "with NVreg_RestrictProfilingToAdminUsers=0, and no other profiler running",
        call, cause);
}

/// Every CUPTI call takes one structure that starts with its own size, and puts its results there.
template <class Parameters> Parameters call(const char* name, Parameters parameters) {
    check(reinterpret_cast<CUptiResult (*)(Parameters*)>(symbol(name))(&parameters), name);
    return parameters;
}
#define KILN_CUPTI(function, Parameters, ...)                                                                          \
    call(#function, Parameters{.structSize = Parameters##_STRUCT_SIZE, __VA_ARGS__})

/// Runs a clean-up at the end of the scope. Its errors are ignored, because they would hide an earlier one.
struct ScopeExit {
    std::function<void()> action;

    ~ScopeExit() {
        try {
            action();
        } catch (const Error&) {
        }
    }
};

using Bytes = std::vector<std::uint8_t>;

Bytes available_counters(CUcontext context) {
    Bytes available(
        KILN_CUPTI(cuptiProfilerGetCounterAvailability, CUpti_Profiler_GetCounterAvailability_Params, .ctx = context)
            .counterAvailabilityImageSize);
    KILN_CUPTI(cuptiProfilerGetCounterAvailability, CUpti_Profiler_GetCounterAvailability_Params, .ctx = context,
               .counterAvailabilityImageSize = available.size(), .pCounterAvailabilityImage = available.data());
    return available;
}

/// CUPTI's host object keeps reading `available`, which must outlive it.
CUpti_Profiler_Host_Object* make_host(Bytes& available) {
    const auto chip = KILN_CUPTI(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params, .deviceIndex = 0);
    return KILN_CUPTI(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                      .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip.pChipName,
                      .pCounterAvailabilityImage = available.data())
        .pHostObject;
}

Bytes make_configuration(CUpti_Profiler_Host_Object* host, std::vector<const char*>& metrics) {
    KILN_CUPTI(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = host,
               .ppMetricNames = metrics.data(), .numMetrics = metrics.size());
    Bytes image(KILN_CUPTI(cuptiProfilerHostGetConfigImageSize, CUpti_Profiler_Host_GetConfigImageSize_Params,
                           .pHostObject = host)
                    .configImageSize);
    KILN_CUPTI(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params, .pHostObject = host,
               .configImageSize = image.size(), .pConfigImage = image.data());
    return image;
}

/// Collects the counters' raw data. CUPTI replays each kernel, with its memory restored, until it has read every
/// counter.
Bytes collect(CUcontext context, const Bytes& configuration, std::vector<const char*>& metrics, std::size_t kernels,
              const std::function<void()>& launch) {
    Bytes data;
    auto* profiler =
        KILN_CUPTI(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params, .ctx = context).pRangeProfilerObject;
    const ScopeExit disable{[&] {
        KILN_CUPTI(cuptiRangeProfilerDisable, CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = profiler);
    }};
    data.resize(KILN_CUPTI(cuptiRangeProfilerGetCounterDataSize, CUpti_RangeProfiler_GetCounterDataSize_Params,
                           .pRangeProfilerObject = profiler, .pMetricNames = metrics.data(),
                           .numMetrics = metrics.size(), .maxNumOfRanges = kernels,
                           .maxNumRangeTreeNodes = std::uint32_t(kernels))
                    .counterDataSize);
    KILN_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
               .pRangeProfilerObject = profiler, .counterDataSize = data.size(), .pCounterData = data.data());
    KILN_CUPTI(cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig_Params, .pRangeProfilerObject = profiler,
               .configSize = configuration.size(), .pConfig = configuration.data(), .counterDataImageSize = data.size(),
               .pCounterDataImage = data.data(), .range = CUPTI_AutoRange, .replayMode = CUPTI_KernelReplay,
               .maxRangesPerPass = kernels, .numNestingLevels = 1, .minNestingLevel = 1, .passIndex = 0,
               .targetNestingLevel = 1);
    KILN_CUPTI(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params, .pRangeProfilerObject = profiler);
    launch();
    KILN_CUPTI(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = profiler);
    KILN_CUPTI(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData_Params, .pRangeProfilerObject = profiler);
    return data;
}

} // namespace

std::vector<std::vector<double>> read_counters(std::vector<const char*> metrics, std::size_t kernels,
                                               const std::function<void()>& launch) {
    CUcontext context = nullptr;
    cuda::check(KILN_DRIVER(cuCtxGetCurrent)(&context), "calling cuCtxGetCurrent");
    KILN_CUPTI(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params);
    const ScopeExit unhook{[] { KILN_CUPTI(cuptiProfilerDeInitialize, CUpti_Profiler_DeInitialize_Params); }};
    Bytes available = available_counters(context);
    auto* host = make_host(available);
    const ScopeExit release{[&] {
        KILN_CUPTI(cuptiProfilerHostDeinitialize, CUpti_Profiler_Host_Deinitialize_Params, .pHostObject = host);
    }};

    const Bytes configuration = make_configuration(host, metrics);
    const Bytes data = collect(context, configuration, metrics, kernels, launch);
    const std::size_t ranges =
        KILN_CUPTI(cuptiRangeProfilerGetCounterDataInfo, CUpti_RangeProfiler_GetCounterDataInfo_Params,
                   .pCounterDataImage = data.data(), .counterDataImageSize = data.size())
            .numTotalRanges;
    if (ranges != kernels) throw make_error("CUPTI saw {} kernels, and {} were launched", ranges, kernels);

    std::vector values(kernels, std::vector<double>(metrics.size()));
    for (std::size_t range = 0; range < kernels; ++range)
        KILN_CUPTI(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues_Params,
                   .pHostObject = host, .pCounterDataImage = data.data(), .counterDataImageSize = data.size(),
                   .rangeIndex = range, .ppMetricNames = metrics.data(), .numMetrics = metrics.size(),
                   .pMetricValues = values[range].data());
    return values;
}

} // namespace kiln::lab

#else

std::vector<std::vector<double>> kiln::lab::read_counters(std::vector<const char*>, std::size_t,
                                                          const std::function<void()>&) {
    throw make_error("this build has no CUPTI; build Kiln with the CUPTI headers of CUDA 12.6 or later");
}

#endif
