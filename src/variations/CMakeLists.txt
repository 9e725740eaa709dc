kiln_module(variations kiln_util)
