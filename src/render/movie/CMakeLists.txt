kiln_module(movie kiln_animation kiln_render Threads::Threads)
target_link_libraries(kiln_movie PRIVATE PkgConfig::OpenEXR)
