# kiln_embed(TARGET FUNCTION BASE FILES...): builds the files into TARGET. Declare
#     namespace kiln { std::span<const EmbeddedFile> FUNCTION(); }
# to reach them, each named by its path relative to BASE.
function(kiln_embed target function base)
    set(assembly "")
    set(declarations "")
    set(entries "")
    foreach(file IN LISTS ARGN)
        file(RELATIVE_PATH name ${base} ${file})
        string(MAKE_C_IDENTIFIER "kiln_${function}_${name}" symbol)
        string(APPEND assembly
            ".global ${symbol}, ${symbol}_end\n${symbol}: .incbin \"${file}\"\n${symbol}_end: .byte 0\n")
        string(APPEND declarations "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
        string(APPEND entries "        {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${source} @ONLY)
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${source})
endfunction()
