kiln_module(base fmt::fmt)
