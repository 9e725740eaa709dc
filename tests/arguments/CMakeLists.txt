kiln_tests(arguments kiln_arguments)
