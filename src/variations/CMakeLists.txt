kiln_module(variations kiln_util)
kiln_variation_table(declared_types kiln VariationType variations/describe.hpp
                     [[variations::describe<@template@<double>>("@runner@", "@header@")]])
target_sources(kiln_variations PRIVATE ${declared_types})
# This code runs once for each variation of a flame, so it is worth no more than a quick optimisation.
set_source_files_properties(${declared_types} PROPERTIES COMPILE_OPTIONS -O1)
