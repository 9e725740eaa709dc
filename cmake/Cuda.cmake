# Enables CUDA if there is a usable toolkit, and sets KILN_HAS_CUDA.
set(KILN_HAS_CUDA OFF)
if(NOT KILN_CUDA)
    return()
endif()

# Asked before the language is enabled, since a failure there would end the whole configuration.
include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
kiln_find_nvcc()
if(NOT nvcc)
    kiln_leave_out("the GPU back end" "${why_no_nvcc}")
    return()
endif()
set(KILN_HAS_CUDA ON)
set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for the RTX 20s, the 30s and 40s (which run sm_80's) and the H100, with PTX for all later cards.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
    execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
    if(known MATCHES "sm_120")
        list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real) # The RTX 50s.
    endif()
endif()
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
# CMake learns this flag only in 3.25.2, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    string(APPEND CMAKE_CUDA_FLAGS " ${CMAKE_CUDA_FLAGS_RELEASE}")
endif()

# Targets link CUDA::cudart_static by name. The rest of what nvcc would link is its host compiler's C and C++ libraries,
# which may be older than the ones that the other objects need.
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES "")
