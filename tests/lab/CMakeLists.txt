kiln_tests(lab kiln_lab)
