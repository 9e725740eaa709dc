#pragma once
// Kiln's library, with its names in the namespace kiln.

#include <kiln/v1.hpp>

namespace kiln {
using namespace v1;
}
