kiln_tests(setup kiln_cuda nlohmann_json::nlohmann_json)

add_library(kiln_mock_driver SHARED driver/mock.cpp)
set_target_properties(kiln_mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock-driver)
add_dependencies(setup_tests kiln kiln_mock_driver)
