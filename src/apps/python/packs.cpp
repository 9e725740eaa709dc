#include "apps/python/threads.hpp"

namespace kiln::python {

void bind_packs(nb::module_& module) {
    nb::class_<PackFlame>(module, "PackFlame", "A flame's text in some file, and any edits to it.")
        .def("__init__",
             [](PackFlame* self, const Flame& made) {
                 validate(made);
                 new (self) PackFlame(made);
             })
        .def_prop_ro("name", &PackFlame::name)
        // A flame that is not valid, such as one without xforms, can still be mended from Python.
        .def("read", [](const PackFlame& self) { return self.flame ? *self.flame : self.file.flame(self.index); })
        .def("edited", [](const PackFlame& self, const Flame& flame) {
            const PackFlame text(self.file, self.index);
            return flame == text.file.flame(text.index) ? text : text.with(flame);
        });

    nb::class_<Pack>(module, "Pack", "The flames of one file.")
        .def(nb::init<>())
        .def_static("open",
                    [](const std::filesystem::path& path) { return without_gil([&] { return Pack::open(path); }); })
        .def_static("parse",
                    [](const nb::bytes& bytes) {
                        return Pack::parse({bytes.c_str(), bytes.size()});
                    })
        .def_prop_ro("flames", [](const Pack& self) { return self.flames; })
        .def_prop_ro("size", [](const Pack& self) { return self.flames.size(); })
        .def_prop_ro("path",
                     [](const Pack& self) { return self.path().empty() ? std::nullopt : std::optional(self.path()); })
        .def("saved", [](Pack pack, std::vector<PackFlame> flames, const std::filesystem::path& path, bool overwrite) {
            pack.flames = std::move(flames);
            without_gil([&] { pack.save(path, overwrite); });
            return pack;
        });

    module.def("find_name", [](const std::vector<std::string>& names, std::string_view wanted) {
        return find_flame_name(std::vector<std::string_view>(names.begin(), names.end()), wanted, {});
    });
}

} // namespace kiln::python
