kiln_module(accumulation kiln_util)
