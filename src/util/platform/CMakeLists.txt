kiln_module(platform kiln_util)
