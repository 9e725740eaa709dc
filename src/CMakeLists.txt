kiln_add_subfolders()
