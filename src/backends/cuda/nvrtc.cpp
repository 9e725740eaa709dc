#include "backends/cuda/nvrtc.hpp"

#include "util/embedded.hpp"
#include "util/error.hpp"
#include "util/platform/dynamic_library.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

namespace kiln {
std::span<const EmbeddedFile> kernel_headers();
}

namespace kiln::cuda {
namespace {

#define KILN_FUNCTION_IN(library, function) reinterpret_cast<decltype(&(function))>((library).symbol(#function))
#define KILN_NVRTC(function) KILN_FUNCTION_IN(library(), function)

std::string file_name() { return fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000); }

std::string file_to_load() {
    const char* folder = std::getenv("KILN_NVRTC_FOLDER");
    const std::filesystem::path file = std::filesystem::path(folder ? folder : "") / file_name();
    std::error_code absent;
    return folder && exists(file, absent) ? file.string() : file_name();
}

/// NVRTC asks for its built-ins by bare name, and Kiln's own search path does not apply to that request. Once they are
/// loaded from NVRTC's folder, the name finds them.
void load_builtins(const DynamicLibrary& nvrtc) {
    int major = 0, minor = 0;
    KILN_FUNCTION_IN(nvrtc, nvrtcVersion)(&major, &minor);
    const DynamicLibrary builtins(nvrtc.folder() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
}

const DynamicLibrary& library() {
    static const DynamicLibrary loaded = [] {
        DynamicLibrary nvrtc(file_to_load());
        if (nvrtc.is_loaded()) load_builtins(nvrtc);
        return nvrtc;
    }();
    return loaded;
}

std::vector<std::string> options_for(int architecture) {
    return {KILN_DEVICE_MATH_OPTIONS, "--std=c++20", "--minimal", "--device-as-default-execution-space",
            fmt::format("--gpu-architecture=sm_{}", architecture)};
}

std::string fetch(nvrtcProgram evaluator, decltype(&nvrtcGetCUBINSize) get_size, decltype(&nvrtcGetCUBIN) get) {
    std::size_t size = 0;
    get_size(evaluator, &size);
    std::string bytes(size, '\0');
    get(evaluator, bytes.data());
    return bytes;
}

} // namespace

std::string why_no_nvrtc(int architecture) {
    if (!library().is_loaded())
        return fmt::format("NVRTC, CUDA's run-time compiler ({}), is not installed", file_name());
    int count = 0;
    KILN_NVRTC(nvrtcGetNumSupportedArchs)(&count);
    std::vector<int> known(count);
    KILN_NVRTC(nvrtcGetSupportedArchs)(known.data());
    if (std::ranges::count(known, architecture) > 0) return {};
    return fmt::format("the installed NVRTC, CUDA's run-time compiler, is too old for this card (sm_{})", architecture);
}

std::string compile_kernel(const std::string& source, int architecture) {
    if (const std::string reason = why_no_nvrtc(architecture); !reason.empty()) throw make_error("{}", reason);
    std::vector<const char*> names, headers, options;
    for (const EmbeddedFile& header : kernel_headers()) {
        names.push_back(header.name.data());
        headers.push_back(header.content.data());
    }
    const std::vector<std::string> option_texts = options_for(architecture);
    for (const std::string& option : option_texts) options.push_back(option.c_str());

    nvrtcProgram evaluator = nullptr;
    nvrtcResult result = KILN_NVRTC(nvrtcCreateProgram)(&evaluator, source.c_str(), "flame.cu", int(names.size()),
                                                        headers.data(), names.data());
    if (result != NVRTC_SUCCESS) throw make_error("NVRTC failed: {}", KILN_NVRTC(nvrtcGetErrorString)(result));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&evaluator,
                                                                              KILN_NVRTC(nvrtcDestroyProgram));

    result = KILN_NVRTC(nvrtcCompileProgram)(evaluator, int(options.size()), options.data());
    if (result != NVRTC_SUCCESS)
        throw make_error("compiling the flame's kernel failed: {}",
                         fetch(evaluator, KILN_NVRTC(nvrtcGetProgramLogSize), KILN_NVRTC(nvrtcGetProgramLog)).c_str());
    return fetch(evaluator, KILN_NVRTC(nvrtcGetCUBINSize), KILN_NVRTC(nvrtcGetCUBIN));
}

void warm_up_nvrtc(int architecture) try { compile_kernel("", architecture); } catch (const Error&) {
    // The compile of a flame's kernel will report the same fault.
    return;
}

std::string compile_identity(const std::string& source, int architecture) {
    static const std::size_t headers = [] {
        std::string all;
        for (const EmbeddedFile& header : kernel_headers()) all += header.content;
        return std::hash<std::string>{}(all);
    }();
    return fmt::format("// CUDA {}, headers {:x}, {}\n{}", CUDART_VERSION, headers,
                       fmt::join(options_for(architecture), " "), source);
}

} // namespace kiln::cuda
