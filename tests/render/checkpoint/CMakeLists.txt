kiln_tests(checkpoint kiln_render)
