kiln_module(platform kiln_util Threads::Threads ${CMAKE_DL_LIBS})
