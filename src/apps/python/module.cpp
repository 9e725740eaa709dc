// kiln._kiln, which binds the C++ library's public types. The Python files in kiln/ put them together for users.

#include "apps/python/threads.hpp"

namespace kiln::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* type) {
    const auto raise = [&](const std::string& message) {
        PyErr_SetObject(static_cast<PyObject*>(type), to_text(message).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const WouldReplace& error) {
        raise(error.what() + std::string("; overwrite=True allows that"));
    } catch (const UnsupportedError& error) {
        raise(error.what() + std::string("; ignore_unknown=True renders the rest of the flame"));
    } catch (const Error& error) {
        raise(error.what());
    }
}

} // namespace
} // namespace kiln::python

NB_MODULE(_kiln, module) {
    using namespace kiln::python;
    // A daemon thread's objects are never freed, and that is no fault to report.
    nb::set_leak_warnings(false);
    stop_work_at_exit();

    const nb::exception<kiln::Error> error(module, "Error");
    error.attr("__doc__") = "A bad flame or file, or a failed render or write. The message names any file and line.";
    nb::register_exception_translator(translate_error, error.ptr());

    module.def("version", &kiln::version);
    bind_flames(module);
    bind_packs(module);
    bind_breeding(module);
    bind_pictures(module);
    bind_rendering(module);
}
