if(NOT KILN_HAS_CUDA)
    add_library(kiln_cuda STATIC absent/gpu.cpp)
    target_link_libraries(kiln_cuda PUBLIC kiln_postprocess)
    return()
endif()

kiln_module(cuda kiln_postprocess CUDA::cudart_static PkgConfig::deflate Threads::Threads)
target_compile_definitions(kiln_cuda PUBLIC KILN_HAS_CUDA)
# NVRTC is opened by name at run time, from the system's path or else from the toolkit that built the program.
target_link_options(kiln_cuda PUBLIC $<HOST_LINK:LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}>)

list(JOIN KILN_DEVICE_MATH_OPTIONS "\",\"" math_options)
set_source_files_properties(nvrtc.cpp PROPERTIES COMPILE_DEFINITIONS "KILN_DEVICE_MATH_OPTIONS=\"${math_options}\"")

set(source ${PROJECT_SOURCE_DIR}/src)
file(GLOB headers CONFIGURE_DEPENDS ${source}/*/kernel/* kernel/* ${source}/accumulation/*.hpp)
list(TRANSFORM kiln_formula_headers PREPEND ${source}/ OUTPUT_VARIABLE formulas)
kiln_embed(kiln_cuda kernel_headers ${source} ${headers} ${formulas})
kiln_core_variations(kiln_cuda)
