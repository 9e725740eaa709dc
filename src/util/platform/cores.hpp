#pragma once

namespace kiln {

/// The cores that this process may run on.
int usable_cores();

} // namespace kiln
