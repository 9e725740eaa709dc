# Tests are edited one file at a time, and some include X11, whose macros would reach the others.
set(CMAKE_UNITY_BUILD OFF)
kiln_add_subfolders()
