# kiln_find_nvcc(): looks for a CUDA toolkit that works with this machine's compiler and C library. Sets `nvcc` to its
# compiler, or else to nothing and `why_no_nvcc` to the reason. `cmake -P cmake/Nvcc.cmake` prints the former.
function(kiln_find_nvcc)
    set(oldest 12.4)
    set(nvcc "" PARENT_SCOPE)
    find_program(found NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin /opt/cuda/bin NO_CACHE)
    if(NOT found)
        set(why_no_nvcc "no CUDA toolkit was found" PARENT_SCOPE)
        return()
    endif()

    execute_process(COMMAND ${found} --version OUTPUT_VARIABLE banner ERROR_QUIET)
    if(NOT banner MATCHES "release ([0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS oldest)
        set(why_no_nvcc "${found} is older than CUDA ${oldest}" PARENT_SCOPE)
        return()
    endif()

    # A toolkit refuses a GCC that is newer than itself, and its maths header clashes with a newer glibc's.
    set(host "$ENV{CUDAHOSTCXX}")
    if(NOT host)
        set(host ${CMAKE_CUDA_HOST_COMPILER})
    endif()
    list(TRANSFORM host PREPEND -ccbin=)
    separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
    execute_process(COMMAND ${found} ${host} ${flags} -std=c++20 -include nvrtc.h -include memory -x cu -c /dev/null -o /dev/null
                    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
        string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" first_error "${log}")
        set(why_no_nvcc "${found} does not work here (${first_error})" PARENT_SCOPE)
        return()
    endif()
    set(nvcc ${found} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    kiln_find_nvcc()
    execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${nvcc}")
endif()
