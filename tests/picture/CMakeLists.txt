kiln_tests(picture kiln_cpu kiln_cuda)
