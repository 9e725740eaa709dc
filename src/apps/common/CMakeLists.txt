kiln_module(apps_common kiln_platform CLI11::CLI11)
target_compile_definitions(kiln_apps_common PRIVATE KILN_VERSION="${PROJECT_VERSION}")
# It spends no time to speak of, and CLI11 is slow to optimise.
target_compile_options(kiln_apps_common PRIVATE -O0)
