#include "util/platform/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace kiln {

int usable_cores() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(1, int(std::thread::hardware_concurrency()));
}

} // namespace kiln
