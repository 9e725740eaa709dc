#pragma once

#include "sampling/choice_table.hpp"
#include "sampling/components.hpp"
#include "sampling/kernel_structure.hpp"
#include "util/warning.hpp"

namespace kiln {

/// A flame's xforms as back ends run them.
struct XformTables {
    KernelStructure structure;
    std::vector<double> values; ///< See EvaluatorTables::values.
    std::vector<Warning> warnings;
};

/// `choices` is the table of the flame's weights and xaos.
XformTables make_xform_tables(const Component& component, Look look, const ChoiceTable& choices);

} // namespace kiln
