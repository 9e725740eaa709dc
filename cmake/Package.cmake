# `cmake --build build --target package` makes Debian packages of what Install.cmake installs. The MPI module has its
# own, so that the rest can do without Open MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL kiln)
if(TARGET kiln-mpi)
    list(APPEND CPACK_COMPONENTS_ALL mpi)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_KILN_PACKAGE_NAME kiln)
string(JOIN "\n" CPACK_DEBIAN_KILN_DESCRIPTION
       "Renders and animates the files of flam3, Apophysis and Fractorium on an NVIDIA"
       "GPU or on the CPU. Has a command line, a desktop viewer and a C++ library.")
if(TARGET kiln-view)
    # GLFW opens it by name, so dpkg-shlibdeps cannot see it.
    set(CPACK_DEBIAN_KILN_PACKAGE_DEPENDS libgl1)
endif()
set(CPACK_DEBIAN_KILN_PACKAGE_RECOMMENDS "ffmpeg, flam3-palette")
set(CPACK_DEBIAN_KILN_PACKAGE_SUGGESTS kiln-mpi)

set(CPACK_DEBIAN_MPI_PACKAGE_NAME kiln-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "This module lets mpirun share a render between several GPUs or machines.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "kiln (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS openmpi-bin)
include(CPack)
