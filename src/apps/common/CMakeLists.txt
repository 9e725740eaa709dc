kiln_module(apps_common kiln_platform)
target_link_libraries(kiln_apps_common PRIVATE CLI11::CLI11)
set_source_files_properties(manual.cpp parse.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")
# These spend no time to speak of, and their libraries are slow to optimise.
set_source_files_properties(completion.cpp manual.cpp parse.cpp PROPERTIES COMPILE_OPTIONS -O0)
