kiln_module(editing kiln_flame)
