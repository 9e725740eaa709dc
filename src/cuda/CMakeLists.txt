if(NOT KILN_HAS_CUDA)
    add_library(kiln_cuda STATIC absent/gpu.cpp)
    target_link_libraries(kiln_cuda PUBLIC kiln_picture)
    return()
endif()

kiln_module(cuda kiln_picture CUDA::cudart_static PkgConfig::deflate Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(kiln_cuda PUBLIC KILN_HAS_CUDA)
# NVRTC is opened by name at run time, from the system's path or else from the toolkit that built the program.
target_link_options(kiln_cuda PUBLIC $<HOST_LINK:LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR}>)

list(JOIN KILN_DEVICE_MATH_OPTIONS "\",\"" math_options)
set_source_files_properties(nvrtc.cpp PROPERTIES COMPILE_DEFINITIONS "KILN_DEVICE_MATH_OPTIONS=\"${math_options}\"")

set(source ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${source}/variations/*.hpp)
foreach(header IN ITEMS accumulators bins camera choice memory_ops random schedule tiles walker xform)
    list(APPEND headers ${source}/engine/${header}.hpp)
endforeach()
foreach(header IN ITEMS arguments.hpp batch_writer.cuh iterate.cuh rare_choice.hpp specialised.cuh spill.cuh tiled_sink.cuh)
    list(APPEND headers ${source}/cuda/${header})
endforeach()
kiln_embed(kiln_cuda kernel_headers ${source} ${headers} ${source}/base/portable.hpp)
