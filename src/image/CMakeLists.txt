kiln_module(image kiln_base PNG::PNG ZLIB::ZLIB PkgConfig::deflate TBB::tbb)
target_include_directories(kiln_image SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# stb's row filter runs on one thread, and GCC vectorises it only from -O3 on.
set_source_files_properties(encode.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
