kiln_tests(util kiln_platform)
