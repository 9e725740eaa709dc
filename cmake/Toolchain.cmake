# Languages, and the compiler options that all of Kiln's own code shares. None of it reaches a project that fetches Kiln.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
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

set(KILN_HAS_CUDA OFF)
if(KILN_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        # Asked before the language is enabled, which an old toolkit might not survive.
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
        if(banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.8)
            set(KILN_HAS_CUDA ON)
        endif()
    endif()
    if(NOT KILN_HAS_CUDA)
        message(STATUS "There is no CUDA toolkit of 12.8 or later, so Kiln will render on the CPU")
    endif()
endif()
if(KILN_HAS_CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        # sm_80 code also runs on sm_86 and sm_89; cards after sm_90 compile its PTX.
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    # CMake learns this flag only in 3.25.2, and Debian 12 has 3.25.1.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        string(APPEND CMAKE_CUDA_FLAGS " ${CMAKE_CUDA_FLAGS_RELEASE}")
    endif()
endif()

# Contraction is off and fusions are written out, so that every kernel rounds alike. NVRTC is given the same list.
set(KILN_DEVICE_MATH_OPTIONS --fmad=false --ftz=true --prec-div=false --prec-sqrt=false)

set(cxx_options -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
                -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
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
