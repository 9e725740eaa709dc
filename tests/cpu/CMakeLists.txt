kiln_tests(cpu kiln_cpu)
