kiln_tests(cpu kiln_cpu)

# A weak function that does not name its instruction set could replace the copy that every processor runs.
foreach(set avx2 avx512)
    if(TARGET kiln_cpu_${set})
        add_test(NAME CpuKernels.ShareNoCode/${set} COMMAND_EXPAND_LISTS
                 COMMAND sh -c "symbols=$(\"$0\" \"$@\") && ! echo \"$symbols\" | grep ' W ' | grep -v ${set}"
                         ${CMAKE_NM} $<TARGET_OBJECTS:kiln_cpu_${set}>)
    endif()
endforeach()
