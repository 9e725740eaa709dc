# Always shared, so that a consumer needs none of Kiln's dependencies to compile and link, nor the CUDA toolkit.
add_library(kiln_library SHARED api.cpp)
add_library(Kiln::kiln ALIAS kiln_library)
target_link_libraries(kiln_library PRIVATE kiln_render)
target_sources(kiln_library PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${PROJECT_SOURCE_DIR}/include/kiln/kiln.hpp ${PROJECT_SOURCE_DIR}/include/kiln/v1.hpp)
target_compile_features(kiln_library PUBLIC cxx_std_20)
target_compile_definitions(kiln_library PRIVATE KILN_VERSION="${PROJECT_VERSION}")

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(kiln_library PRIVATE LINKER:--version-script=${exports})
# A minor release may add options, which changes the size of their structs.
set_target_properties(kiln_library PROPERTIES
    OUTPUT_NAME kiln EXPORT_NAME kiln LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
