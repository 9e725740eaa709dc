#pragma once

#include <string>

namespace kiln {

/// The number of cores that this process may run on.
int usable_cores();

/// The CPU's model name, or "CPU" if the system does not tell it.
std::string processor_name();

/// Lets the process's other threads run before the calling one when the cores are busy.
void lower_thread_priority();

} // namespace kiln
