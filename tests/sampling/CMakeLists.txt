kiln_tests(sampling kiln_cpu)
