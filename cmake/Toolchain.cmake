# Languages, and the compiler options that all of Kiln's own code shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The same objects go into the programs and into the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(KILN_HAS_CUDA OFF)
if(KILN_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        set(KILN_HAS_CUDA ON)
        # sm_80 code also runs on sm_86 and sm_89; cards after sm_90 compile its PTX.
        set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures to compile for")
        set(CMAKE_CUDA_STANDARD 20)
        set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
        enable_language(CUDA)
        # CMake learns this flag only in 3.25.2, and Debian 12 has 3.25.1.
        set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
        set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    endif()
endif()

# Contraction is off and fusions are written out, so that every kernel rounds alike. NVRTC is given the same list.
set(KILN_DEVICE_MATH_OPTIONS --fmad=false --ftz=true --prec-div=false --prec-sqrt=false)

add_library(kiln_options INTERFACE)
target_include_directories(kiln_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(kiln_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Werror;-Wno-missing-field-initializers;-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror,-Wno-missing-field-initializers,-ffp-contract=off;${KILN_DEVICE_MATH_OPTIONS}>")
# fmt 9 turns constexpr off under nvcc, and then does not compile as C++20.
target_compile_definitions(kiln_options INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
