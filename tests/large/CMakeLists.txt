kiln_tests(large kiln_render nlohmann_json::nlohmann_json)
add_dependencies(large_tests kiln)
