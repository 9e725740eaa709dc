kiln_module(editing kiln_flame)
target_include_directories(kiln_editing SYSTEM PRIVATE ${STB_INCLUDE_DIR})
