if(KILN_HAS_CUDA)
    kiln_tests(cuda kiln_render)
endif()
