kiln_tests(cli kiln_render nlohmann_json::nlohmann_json)
add_dependencies(cli_tests kiln)
