kiln_module(engine kiln_flame kiln_variations)
