file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kiln ${sources})
target_link_libraries(kiln PRIVATE kiln_render kiln_lab kiln_apps_common nlohmann_json::nlohmann_json)
target_link_libraries(kiln PRIVATE kiln_viewer_arguments)
target_link_libraries(kiln PRIVATE kiln_breeding)
# It spends no time to speak of, and its library is slow to optimise.
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -O0)
