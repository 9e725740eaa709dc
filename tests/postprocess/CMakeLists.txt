kiln_tests(postprocess kiln_cpu kiln_cuda)
