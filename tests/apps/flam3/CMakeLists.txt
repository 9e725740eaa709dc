kiln_tests(flam3 kiln_animation)
add_dependencies(flam3_tests kiln-flam3)
