kiln_module(editing kiln_flame_io)
