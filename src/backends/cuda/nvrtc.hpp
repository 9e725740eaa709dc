#pragma once
// Compiling at run time. NVRTC is opened by name, so Kiln starts on a machine without it.

#include <string>

namespace kiln::cuda {

/// Why NVRTC cannot compile for the architecture, as a clause; empty if it can.
std::string why_no_nvrtc(int architecture);

/// The cubin for `source`, which may include Kiln's own headers. Needs no GPU. Throws Error with the compiler's log.
std::string compile_kernel(const std::string& source, int architecture);

/// Spends the tenth of a second by which the first compile of a process is slower. Does nothing if NVRTC fails.
void warm_up_nvrtc(int architecture);

/// Everything that the cubin depends on, to key a cache with. Does not open NVRTC.
std::string compile_identity(const std::string& source, int architecture);

} // namespace kiln::cuda
