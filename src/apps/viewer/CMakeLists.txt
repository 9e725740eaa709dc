add_library(kiln_viewer_arguments STATIC arguments.cpp)
target_link_libraries(kiln_viewer_arguments PUBLIC kiln_apps_common kiln_render)
# It spends no time to speak of, and CLI11 is slow to optimise.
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
file(GLOB model_sources CONFIGURE_DEPENDS document/*.cpp rendering/*.cpp state/*.cpp)
if(KILN_HAS_CUDA)
    list(APPEND model_sources rendering/gpu_tools.cu)
endif()
add_library(kiln_viewer_model STATIC ${model_sources})
target_link_libraries(kiln_viewer_model PUBLIC kiln_editing kiln_render kiln_lab Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(kiln_viewer_model PUBLIC kiln_breeding kiln_render PRIVATE muparser::muparser)

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp widgets/*.cpp panels/*.cpp)
add_library(kiln_viewer STATIC ${window_sources} app.cpp test_report.cpp)
target_link_libraries(kiln_viewer PUBLIC kiln_viewer_model kiln_windowing kiln_viewer_arguments)
# It spends its time compiling templates, not running.
set_source_files_properties(state/settings.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
kiln_embed(kiln_viewer viewer_shaders ${PROJECT_SOURCE_DIR}/shaders ${shaders})
kiln_embed(kiln_viewer viewer_fonts ${KILN_FONT_DIR} ${KILN_FONT_DIR}/Inter-Regular.otf
           ${KILN_FONT_DIR}/Inter-SemiBold.otf)

add_executable(kiln-view main.cpp)
target_link_libraries(kiln-view PRIVATE kiln_viewer)
