# The Python module. Only a wheel's build has it: see pyproject.toml.
if(NOT KILN_WHEEL)
    return()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's back end in a package of its own, one build serves every version of Python.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_kiln ${sources} BACKEND_MODULE nanobind_backend NB_DOMAIN kiln NB_SUPPRESS_WARNINGS NOMINSIZE)
target_link_libraries(_kiln PRIVATE Kiln::kiln kiln_options)
nanobind_add_stub(kiln_stub MODULE _kiln OUTPUT ${PROJECT_BINARY_DIR}/_kiln.pyi PYTHON_PATH $<TARGET_FILE_DIR:_kiln>
                  INCLUDE_PRIVATE DEPENDS _kiln)
