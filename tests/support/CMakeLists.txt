kiln_module(test_support kiln_flame_io GTest::gtest_main GTest::gmock)
target_include_directories(kiln_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
set_source_files_properties(folders.cpp PROPERTIES COMPILE_DEFINITIONS KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
