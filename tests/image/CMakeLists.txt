kiln_tests(image kiln_image PkgConfig::OpenEXR)
