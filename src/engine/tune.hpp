#pragma once
#include <cstdlib>
namespace kiln {
inline double tune(const char* name, double fallback) {
    const char* v = std::getenv(name);
    return v ? std::atof(v) : fallback;
}
} // namespace kiln
