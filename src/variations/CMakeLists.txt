kiln_module(variations kiln_util)
kiln_variation_table(declared_types kiln VariationType variations/describe.hpp
                     [[variations::describe<@template@<double>>("@template@", "@header@")]])
target_sources(kiln_variations PRIVATE ${declared_types})
