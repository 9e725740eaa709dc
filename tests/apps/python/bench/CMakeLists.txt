add_executable(kiln-library-bench library_bench.cpp)
target_link_libraries(kiln-library-bench PRIVATE Kiln::kiln)
