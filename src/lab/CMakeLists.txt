kiln_module(lab kiln_render kiln_cuda pugixml::pugixml nlohmann_json::nlohmann_json Threads::Threads)
file(GLOB experiments CONFIGURE_DEPENDS experiments/*.cpp)
target_sources(kiln_lab PRIVATE ${experiments})
set_source_files_properties(report_json.cpp PROPERTIES COMPILE_DEFINITIONS "KILN_VERSION=\"${PROJECT_VERSION}\"")

if(KILN_HAS_CUDA)
    file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cpp gpu/*.cu)
    target_sources(kiln_lab PRIVATE ${gpu_sources})
    # CUPTI is opened by name at run time. Some toolkits keep it in a folder of its own.
    if(TARGET CUDA::cupti)
        target_include_directories(kiln_lab SYSTEM PRIVATE $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
        target_link_options(kiln_lab PUBLIC $<HOST_LINK:LINKER:-rpath,$<TARGET_FILE_DIR:CUDA::cupti>>)
    endif()
endif()
