kiln_module(animation kiln_flame_io)
