kiln_tests(render kiln_render)
