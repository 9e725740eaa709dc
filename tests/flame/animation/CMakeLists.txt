kiln_tests(animation kiln_animation)
