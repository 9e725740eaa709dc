# One program, with a link for each of its three names. They have a folder of their own, so that they hide flam3 only
# when the user puts that folder on PATH.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kiln-flam3 ${sources})
target_link_libraries(kiln-flam3 PRIVATE kiln_apps_common kiln_breeding kiln_render)
set_target_properties(kiln-flam3 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/flam3)
set_source_files_properties(environment.cpp PROPERTIES COMPILE_DEFINITIONS KILN_VERSION="${PROJECT_VERSION}")

set(destination lib/kiln/flam3)
install(TARGETS kiln-flam3 DESTINATION ${destination} COMPONENT kiln)
foreach(name flam3-render flam3-animate flam3-genome)
    # The links are made with the program, so that a build without it has no dead ones.
    set(link ${PROJECT_BINARY_DIR}/flam3/${name})
    add_custom_command(TARGET kiln-flam3 POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink kiln-flam3 ${link}
                       BYPRODUCTS ${link})
    install(FILES ${link} DESTINATION ${destination} COMPONENT kiln)
endforeach()
