# kiln_leave_out(PART REASON): the one line that an optional part gets when it cannot be built.
function(kiln_leave_out part reason)
    message(NOTICE "Building without ${part}: ${reason}")
endfunction()

# kiln_module(NAME LIBRARIES...): the library kiln_NAME, from the sources in the calling folder.
function(kiln_module name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    if(KILN_HAS_CUDA)
        file(GLOB device_sources CONFIGURE_DEPENDS *.cu)
    endif()
    add_library(kiln_${name} STATIC ${sources} ${device_sources})
    # Kernels take long enough to be worth compiling side by side.
    set_property(SOURCE ${device_sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(kiln_${name} PUBLIC kiln_options ${ARGN})
endfunction()

# kiln_tests(NAME LIBRARIES...): the program NAME_tests, from the sources in the calling folder.
function(kiln_tests name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    if(KILN_HAS_CUDA)
        file(GLOB device_sources CONFIGURE_DEPENDS *.cu)
    endif()
    add_executable(${name}_tests ${sources} ${device_sources})
    target_link_libraries(${name}_tests PRIVATE kiln_test_support ${ARGN})
    # Tests spend their time inside the libraries, so optimising them would only slow the build.
    target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES TIMEOUT 600)
endfunction()

# Adds every folder below the calling one that has a CMakeLists.txt.
function(kiln_add_subfolders)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
