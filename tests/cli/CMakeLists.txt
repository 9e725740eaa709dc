kiln_tests(cli kiln_cuda nlohmann_json::nlohmann_json)
add_dependencies(cli_tests kiln)
