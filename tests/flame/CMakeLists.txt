pkg_check_modules(flam3 REQUIRED IMPORTED_TARGET flam3)
kiln_tests(flame kiln_flame PkgConfig::flam3)
