kiln_tests(api Kiln::kiln)
add_dependencies(api_tests kiln)
