kiln_module(image kiln_platform PNG::PNG PkgConfig::isal PkgConfig::deflate TBB::tbb)
target_link_libraries(kiln_image PRIVATE PkgConfig::OpenEXR JPEG::JPEG)
if(STB_INCLUDE_DIR)
    target_include_directories(kiln_image SYSTEM PRIVATE ${STB_INCLUDE_DIR})
    target_compile_definitions(kiln_image PRIVATE KILN_HAS_STB)
endif()
# GCC vectorises the row filters only from -O3 on.
set_source_files_properties(png_encoder.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
