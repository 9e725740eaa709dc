# Uses an installed Kiln, or with -DKILN_URL=... fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

if(KILN_URL)
    set(KILN_TAG main CACHE STRING "A branch, tag or commit")
    include(FetchContent)
    FetchContent_Declare(Kiln GIT_REPOSITORY ${KILN_URL} GIT_TAG ${KILN_TAG})
    FetchContent_MakeAvailable(Kiln)
else()
    find_package(Kiln 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Kiln::kiln)
