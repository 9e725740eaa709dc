kiln_module(picture kiln_engine)
