kiln_module(arguments kiln_base)
target_link_libraries(kiln_arguments PRIVATE CLI11::CLI11)
# CLI11 spends no time to speak of, and is slow to optimise.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")
