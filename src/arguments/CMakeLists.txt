kiln_module(arguments kiln_base)
target_link_libraries(kiln_arguments PRIVATE CLI11::CLI11)
set_source_files_properties(manual.cpp parse.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")
# These spend no time to speak of, and their libraries are slow to optimise.
set_source_files_properties(completion.cpp manual.cpp parse.cpp PROPERTIES COMPILE_OPTIONS -O0)
