# Finds the variations in src/variations/formulas, and generates the tables through which other code reaches them.
set(kiln_sources ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE kiln_formula_headers CONFIGURE_DEPENDS RELATIVE ${kiln_sources} ${kiln_sources}/variations/formulas/*.hpp)

# The core families are numbered first, so that no addition changes the GPU's general kernel. Their order is fixed
# because it decides which variations a seed gives to random flames.
set(core waves radial polar roots conformal trigonometric folds blurs shapes depth solids scatter crops hyperbolic
         bipolar spirals tiles mosaics crackle polygons warps falloff colour synth)
list(TRANSFORM core REPLACE ".+" "variations/formulas/core/\\0.hpp")
list(PREPEND kiln_formula_headers ${core})
list(REMOVE_DUPLICATES kiln_formula_headers)

# kiln_variations lists the structs' names in the order of their ids. The other two variables say where each one is.
set(kiln_variations "")
foreach(header IN LISTS kiln_formula_headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kiln_sources}/${header})
    string(REGEX REPLACE "^variations/formulas/([^/]+).*" "\\1" folder ${header})
    file(READ ${kiln_sources}/${header} text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    # A family may wrap KILN_VARIATION in a macro of its own, whose definition is no variation.
    string(REGEX REPLACE "#define([^\n]*\\\\\n)*[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "[A-Za-z0-9_]*[ \t\r\n{]*KILN_[A-Z_]*VARIATION\\(" openings "${text}")
    foreach(opening IN LISTS openings)
        if(NOT opening MATCHES "^([A-Za-z0-9_]+)[ \t\r\n]*{")
            message(FATAL_ERROR "src/${header}: KILN_VARIATION must come straight after its struct's opening brace")
        endif()
        if(DEFINED kiln_header_of_${CMAKE_MATCH_1})
            message(FATAL_ERROR "src/${header}: ${kiln_header_of_${CMAKE_MATCH_1}} has a struct ${CMAKE_MATCH_1} too")
        endif()
        list(APPEND kiln_variations ${CMAKE_MATCH_1})
        set(kiln_header_of_${CMAKE_MATCH_1} ${header})
        set(kiln_folder_of_${CMAKE_MATCH_1} ${folder})
    endforeach()
endforeach()

# kiln_variation_table(TABLE NAMESPACE TYPE HEADER ENTRY [OTHER_ENTRY]): generates `const TYPE* const TABLE[]` in
# NAMESPACE, indexed by id and ended by null, and sets TABLE to the sources that define it. ENTRY is a constant
# expression for one entry, written with what HEADER declares and with @template@, @header@ and @runner@. These stand for
# a variation's class template, the header that defines it, and the class that runs it in single precision. OTHER_ENTRY
# takes the place of ENTRY outside formulas/core; if it is `nullptr`, those variations are not compiled at all.
#
# Each folder of formulas becomes one source, so a change to a formula recompiles only its own folder.
function(kiln_variation_table table namespace type table_header entry)
    set(folders "")
    foreach(name IN LISTS kiln_variations)
        set(template kiln::variations::${name})
        set(header ${kiln_header_of_${name}})
        set(folder ${kiln_folder_of_${name}})
        set(runner "kiln::AsWritten<${template}>")
        set(value "${entry}")
        if(NOT folder STREQUAL "core")
            set(runner "kiln::WithSingle<${template}>")
            if(ARGC GREATER 5)
                set(value "${ARGV5}")
            endif()
        endif()
        if(value STREQUAL "nullptr")
            string(APPEND addresses "    nullptr,\n")
            continue()
        endif()
        string(CONFIGURE "${value}" value @ONLY)
        list(APPEND folders ${folder})
        list(APPEND includes_${folder} "#include \"${header}\"\n")
        string(APPEND entries_${folder} "extern constinit const ${type} ${table}_${name} = ${value};\n")
        string(APPEND declarations "extern const ${type} ${table}_${name};\n")
        string(APPEND addresses "    &${table}_${name},\n")
    endforeach()

    set(sources ${CMAKE_CURRENT_BINARY_DIR}/${table}.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT
         "namespace ${namespace} {\nstruct ${type};\n${declarations}extern const ${type}* const ${table}[] = {\n${addresses}    nullptr};\n}\n")
    list(REMOVE_DUPLICATES folders)
    foreach(folder IN LISTS folders)
        list(REMOVE_DUPLICATES includes_${folder})
        list(JOIN includes_${folder} "" includes)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/${table}_${folder}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT
             "#include \"${table_header}\"\n${includes}namespace ${namespace} {\n${entries_${folder}}}\n")
        list(APPEND sources ${source})
    endforeach()
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set(${table} ${sources} PARENT_SCOPE)
endfunction()

# kiln_core_variations(TARGET): gives TARGET the header "core_variations.hpp". It includes the core formulas, and its
# macro KILN_CORE_VARIATIONS(X) expands to X(id, class template) for each.
function(kiln_core_variations target)
    set(id 0)
    foreach(name IN LISTS kiln_variations)
        if(kiln_folder_of_${name} STREQUAL "core")
            list(APPEND includes "#include \"${kiln_header_of_${name}}\"\n")
            string(APPEND cases " \\\n    X(${id}, kiln::variations::${name})")
        endif()
        math(EXPR id "${id} + 1")
    endforeach()
    list(REMOVE_DUPLICATES includes)
    list(JOIN includes "" includes)
    file(CONFIGURE OUTPUT generated/core_variations.hpp CONTENT
         "#pragma once\n${includes}#define KILN_CORE_VARIATIONS(X)${cases}\n")
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
