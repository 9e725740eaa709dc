kiln_module(checkpoint kiln_postprocess kiln_flame_io PkgConfig::deflate TBB::tbb)
target_link_libraries(kiln_checkpoint PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(manifest.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")
# It spends no time to speak of, and its library is slow to optimise.
set_source_files_properties(contents.cpp PROPERTIES COMPILE_OPTIONS -O0)
