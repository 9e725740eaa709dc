kiln_module(variations kiln_base)
