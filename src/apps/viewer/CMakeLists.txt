# The options are a library of their own, because `kiln view` declares them too.
add_library(kiln_viewer_arguments STATIC arguments.cpp)
target_link_libraries(kiln_viewer_arguments PUBLIC kiln_apps_common kiln_render)
# Optimising CLI11 would slow the build and gain nothing.
target_compile_options(kiln_viewer_arguments PRIVATE -O0)

if(NOT KILN_VIEWER)
    return()
endif()
include(${PROJECT_SOURCE_DIR}/third_party/Viewer.cmake)
if(viewer_lacks)
    list(JOIN viewer_lacks ", " viewer_lacks)
    kiln_leave_out("the viewer" "${viewer_lacks} not found")
    return()
endif()

# Everything that needs no window.
file(GLOB state_sources CONFIGURE_DEPENDS document/*.cpp rendering/*.cpp state/*.cpp)
add_library(kiln_viewer_state STATIC ${state_sources})
target_link_libraries(kiln_viewer_state PUBLIC kiln_breeding kiln_editing kiln_lab kiln_render
                      Threads::Threads PRIVATE muparser::muparser nlohmann_json::nlohmann_json)
# Optimising the JSON library's templates would slow the build and gain nothing.
set_source_files_properties(state/settings.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Panels add themselves through AddPanel, and a linker would leave their unreferenced files out of a static library.
file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp widgets/*.cpp panels/*.cpp)
add_library(kiln_viewer OBJECT ${window_sources} app.cpp test_report.cpp)
target_link_libraries(kiln_viewer PUBLIC kiln_viewer_state kiln_windowing kiln_viewer_arguments)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
kiln_embed(kiln_viewer viewer_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
kiln_embed(kiln_viewer viewer_fonts ${KILN_FONT_DIR} ${KILN_FONT_DIR}/Inter-Regular.otf
           ${KILN_FONT_DIR}/Inter-SemiBold.otf)

add_executable(kiln-view main.cpp)
target_link_libraries(kiln-view PRIVATE kiln_viewer)
