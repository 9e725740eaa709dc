pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
kiln_tests(image kiln_image PkgConfig::stb PkgConfig::OpenEXR)
