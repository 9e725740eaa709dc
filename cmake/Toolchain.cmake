# Languages, and the compiler options that all of Kiln's own code shares. None of it reaches a project that fetches Kiln.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Kiln has no C++ modules, and looking for them would read every source twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of a small source's time goes on library headers, so a target's sources are compiled as one. Their private
# names must therefore differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
elseif(NOT PROJECT_IS_TOP_LEVEL)
    # Someone who debugs their own program still wants their pictures soon.
    string(APPEND CMAKE_CXX_FLAGS_DEBUG " -O2")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# The same objects go into the programs and into the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)

# Contraction is off and fusions are written out, so that every kernel rounds alike. NVRTC is given the same list.
set(KILN_DEVICE_MATH_OPTIONS --fmad=false --ftz=true --prec-div=false --prec-sqrt=false)

set(cxx_options -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
                -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects every function that takes a temporary and returns a reference, whatever that refers to.
    list(APPEND cxx_options -Wno-dangling-reference)
endif()
set(cuda_options -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror,-Wno-missing-field-initializers,-ffp-contract=off
                 ${KILN_DEVICE_MATH_OPTIONS})
if(NOT KILN_WERROR)
    list(TRANSFORM cuda_options REPLACE ",-Werror" "")
    list(REMOVE_ITEM cuda_options -Werror=all-warnings)
    list(REMOVE_ITEM cxx_options -Werror)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
    # Kiln inherits the parent's options, and finds bad points by their NaNs and infinities.
    list(PREPEND cxx_options -fno-fast-math)
endif()

add_library(kiln_options INTERFACE)
target_include_directories(kiln_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(kiln_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                                              "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
# fmt 9 turns constexpr off under nvcc, and then does not compile as C++20.
target_compile_definitions(kiln_options INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
