kiln_module(image kiln_base PNG::PNG ZLIB::ZLIB PkgConfig::deflate TBB::tbb)
target_link_libraries(kiln_image PRIVATE PkgConfig::OpenEXR)
target_include_directories(kiln_image SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# GCC vectorises the row filters only from -O3 on.
set_source_files_properties(encode.cpp png_encoder.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
