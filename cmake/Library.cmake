# The shared library Kiln::kiln. Its public headers are src/render/kiln.hpp and all that it includes. They are copied to
# include/kiln in the build folder, with kiln/ before each path that they include.
set(include_folder ${PROJECT_BINARY_DIR}/include)
set(waiting render/kiln.hpp)
set(headers "")
while(waiting)
    list(POP_FRONT waiting name)
    string(REPLACE render/kiln.hpp kiln.hpp copy ${include_folder}/kiln/${name})
    if(copy IN_LIST headers)
        continue()
    endif()
    list(APPEND headers ${copy})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name})
    file(READ ${PROJECT_SOURCE_DIR}/src/${name} text)
    if(text MATCHES "#include <[^>]*[./][^>]*>")
        message(FATAL_ERROR "src/${name} is a public header, so it may need only the standard library: ${CMAKE_MATCH_0}")
    endif()
    string(REGEX MATCHALL "#include \"[^\"]+" included "${text}")
    list(TRANSFORM included REPLACE "#include \"" "")
    list(APPEND waiting ${included})
    string(REPLACE "#include \"" "#include \"kiln/" text "${text}")
    file(CONFIGURE OUTPUT ${copy} CONTENT "@text@" @ONLY)
endwhile()

set(version ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
file(CONFIGURE OUTPUT ${version} CONTENT [[
#include <kiln/kiln.hpp>
std::string_view kiln::version() { return "@PROJECT_VERSION@"; }
]] @ONLY)

# The library is always shared, so that a consumer needs neither Kiln's dependencies nor the CUDA toolkit to build.
add_library(kiln_library SHARED ${version})
add_library(Kiln::kiln ALIAS kiln_library)
target_link_libraries(kiln_library PRIVATE kiln_render kiln_breeding)
target_sources(kiln_library PUBLIC FILE_SET HEADERS BASE_DIRS ${include_folder} FILES ${headers})
target_compile_features(kiln_library PUBLIC cxx_std_20)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(kiln_library PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic-functions)
# A minor release may add options, which changes the size of their structs.
set_target_properties(kiln_library PROPERTIES
    OUTPUT_NAME kiln EXPORT_NAME kiln LINK_DEPENDS ${exports}
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,kiln_render,kiln_breeding,kiln_animation,kiln_editing,kiln_flame_io,kiln_flame"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
