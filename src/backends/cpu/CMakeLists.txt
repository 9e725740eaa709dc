# GCC inlines less in a larger unit, and the loops here depend on inlining.
set(CMAKE_UNITY_BUILD OFF)
kiln_module(cpu kiln_postprocess TBB::tbb Threads::Threads)

kiln_variation_table(lane_variations kiln::cpu::KILN_SIMD_SET LaneVariation backends/cpu/simd/variations.hpp
                     "lane_variation<@template@<Real>>()" nullptr)

# Compiles simd/ into the namespace kiln::cpu::SET. instruction_sets() checks for what the options allow.
function(kiln_instruction_set set lanes)
    add_library(kiln_cpu_${set} OBJECT simd/kernel.cpp ${lane_variations})
    target_link_libraries(kiln_cpu_${set} PRIVATE kiln_options fmt::fmt xsimd)
    target_compile_definitions(kiln_cpu_${set} PRIVATE KILN_SIMD_SET=${set} KILN_SIMD_LANES=${lanes})
    target_compile_options(kiln_cpu_${set} PRIVATE ${ARGN})
    # GCC keeps a struct of more than a few vectors in memory and copies it in halves, which stalls every later load.
    # The other two options are for clang-tidy, which reads GCC's.
    target_compile_options(kiln_cpu_${set} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=2048>
                           -Wno-unused-command-line-argument -Wno-unknown-warning-option)
    target_sources(kiln_cpu PRIVATE $<TARGET_OBJECTS:kiln_cpu_${set}>)
endfunction()

if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # Instrumenting the formulas takes minutes, and the scalar reference runs them under the sanitizers.
    set_source_files_properties(${lane_variations} PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-g0")
endif()

kiln_instruction_set(portable 4)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    kiln_instruction_set(avx2 8 -mavx2 -mfma -mbmi -mbmi2)
    # GCC 12 warns about its own AVX-512 header. The other sets check the same sources for those faults.
    kiln_instruction_set(avx512 16 -mfma -mbmi -mbmi2 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
                         -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
