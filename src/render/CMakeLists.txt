kiln_module(render kiln_animation kiln_cpu kiln_cuda kiln_checkpoint kiln_mpi Threads::Threads)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/flames/*.flame)
kiln_embed(kiln_render example_flames ${PROJECT_SOURCE_DIR}/flames ${examples})

include(${PROJECT_SOURCE_DIR}/cmake/Library.cmake)
