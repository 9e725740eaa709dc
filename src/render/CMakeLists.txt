kiln_module(render kiln_cpu kiln_cuda kiln_checkpoint kiln_mpi)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/flames/*.flame)
kiln_embed(kiln_render example_flames ${PROJECT_SOURCE_DIR}/flames ${examples})
