kiln_tests(sampling kiln_sampling)
