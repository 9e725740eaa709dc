# Gives the target Kiln::kiln, which needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake)
