kiln_tests(breeding kiln_breeding kiln_render)
