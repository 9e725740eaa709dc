# What a wheel holds beside its Python files. All of it goes into the package's folder.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME wheel)
set(programs kiln)
if(TARGET kiln-view)
    list(APPEND programs kiln-view)
endif()
add_custom_target(wheel_contents DEPENDS ${programs} kiln_stub)

# A wheel holds no links, so the library's file has the name that the module asks for.
get_target_property(version kiln_library SOVERSION)
set_target_properties(kiln_library PROPERTIES VERSION ${version})
# Until auditwheel has copied them in, the libraries are found where they were for the build.
set_target_properties(_kiln kiln_library ${programs} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS _kiln kiln_library LIBRARY DESTINATION kiln NAMELINK_SKIP)
install(TARGETS ${programs} DESTINATION kiln/bin)
install(FILES ${PROJECT_BINARY_DIR}/_kiln.pyi README.md CHANGELOG.md DESTINATION kiln)
install(DIRECTORY flames docs DESTINATION kiln)
install(DIRECTORY assets DESTINATION kiln FILES_MATCHING PATTERN *.jpg)
