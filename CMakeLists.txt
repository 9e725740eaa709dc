cmake_minimum_required(VERSION 3.25)
project(Kiln VERSION 0.1.0 DESCRIPTION "A fractal flame renderer that loses no sample" LANGUAGES C CXX)

option(KILN_CUDA "Build the GPU back end when a CUDA toolkit is found" ON)
option(KILN_VIEWER "Build the desktop viewer" ON)
option(KILN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)
include(cmake/Modules.cmake)
include(cmake/Embed.cmake)
include(third_party/Dependencies.cmake)

add_subdirectory(src)
if(KILN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
