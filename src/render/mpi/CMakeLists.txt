kiln_module(mpi kiln_platform)

include(GNUInstallDirs)
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/kiln)
target_compile_definitions(kiln_mpi PRIVATE KILN_MODULES_FROM_PROGRAMS="${modules}")

if(KILN_MPI AND MPI_C_FOUND)
    add_library(kiln-mpi MODULE module/module.cpp)
    target_link_libraries(kiln-mpi PRIVATE kiln_options MPI::MPI_C)
    target_compile_definitions(kiln-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    set_target_properties(kiln-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(kiln_mpi kiln-mpi)
endif()
