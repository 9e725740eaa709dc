kiln_tests(lab kiln_lab)
add_dependencies(lab_tests kiln)
