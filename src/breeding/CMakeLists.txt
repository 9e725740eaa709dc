kiln_module(breeding kiln_picture)
