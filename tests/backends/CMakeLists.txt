kiln_tests(backends kiln_cpu kiln_cuda)
