// Stands in for NVIDIA's libcuda.so.1 as far as starting it. MOCK_* variables give its answers.

#include <cstdlib>

namespace {

int answer(const char* variable, int otherwise) {
    const char* const text = std::getenv(variable);
    return text != nullptr ? std::atoi(text) : otherwise;
}

} // namespace

extern "C" {

int cuInit(unsigned /*flags*/) { return answer("MOCK_ERROR", 0); }

int cuDriverGetVersion(int* version) {
    *version = answer("MOCK_CUDA", 99'000);
    return 0;
}

int cuDeviceGetCount(int* count) {
    *count = 1;
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    constexpr int capability_major = 75;
    const int architecture = answer("MOCK_ARCHITECTURE", 86);
    *value = attribute == capability_major ? architecture / 10 : architecture % 10;
    return 0;
}
}
