if(NOT KILN_HAS_CUDA)
    add_library(kiln_cuda STATIC no_toolkit.cpp)
    target_link_libraries(kiln_cuda PUBLIC kiln_picture)
    return()
endif()

kiln_module(cuda kiln_picture CUDA::cudart_static)
target_compile_definitions(kiln_cuda PUBLIC KILN_HAS_CUDA)
