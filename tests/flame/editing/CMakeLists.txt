kiln_tests(editing kiln_editing)
