// Pictures and histograms, and their memory as arrays.

#include "apps/python/threads.hpp"

#include <nanobind/ndarray.h>

namespace kiln::python {
namespace {

/// An object with DLPack's methods and, in the host's memory, the buffer protocol.
using Array = nb::ndarray<nb::array_api>;

struct Layout {
    int rows, columns, channels;
    nb::dlpack::dtype type;
};

/// An array that keeps `owner`, and with it the memory, for as long as anything uses the array.
template <class Owner>
Array array_at(const void* data, Owner owner, const Layout& layout, std::optional<int> gpu = {}) {
    const nb::capsule kept(new Owner(std::move(owner)), [](void* held) noexcept { delete static_cast<Owner*>(held); });
    return {const_cast<void*>(data),
            {std::size_t(layout.rows), std::size_t(layout.columns), std::size_t(layout.channels)},
            kept,
            {},
            layout.type,
            gpu ? nb::device::cuda::value : nb::device::cpu::value,
            gpu.value_or(0)};
}

Array array_of(const DeviceBytes& bytes, const Layout& layout) {
    return array_at(bytes.data(), bytes, layout, bytes.gpu());
}

Layout layout_of(const Picture& picture) {
    const nb::dlpack::dtype types[] = {nb::dtype<u8>(), nb::dtype<u16>(), {u8(nb::dlpack::dtype_code::Float), 16, 1}};
    return {picture.height(), picture.width(), 4, types[int(picture.depth())]};
}

/// PyTorch has few operations on unsigned integers. A total reaches 2^63 only when a histogram is over half full, which
/// the caller knows by its deposits.
Layout layout_of(const DeviceHistogram& histogram, bool is_signed) {
    const Grid& grid = histogram.format.grid;
    return {grid.rows(), grid.columns(), histogram.format.channels,
            is_signed ? nb::dtype<std::int64_t>() : nb::dtype<std::uint64_t>()};
}

/// Runs work that may call CUDA, away from the caller's thread.
template <class Work> auto on_own_thread(const Work& work) {
    return stoppably([&](const ProgressCallback&, const std::stop_token&) { return work(); });
}

Metadata metadata_if(bool wanted) { return wanted ? Metadata::flame : Metadata::none; }

void bind_statistics(nb::module_& module) {
    nb::class_<Statistics>(module, "Statistics", "The counts and times of one render.")
        .def_prop_ro(
            "mode", [](const Statistics& self) { return name_of(self.mode); }, "The accumulation mode that ran.")
        .def_ro("iterations", &Statistics::iterations, "All steps but the warm-up.")
        .def_ro("deposits", &Statistics::deposits, "Samples that fell in the frame.")
        .def_ro("lost", &Statistics::lost, "Deposits that the histogram does not hold. Only 'racy' loses any.")
        .def_ro("specialised", &Statistics::specialised, "Whether a kernel compiled for the flame ran.")
        .def_ro("compile_seconds", &Statistics::compile_seconds, "Spent waiting for a kernel.")
        .def_ro("iterate_seconds", &Statistics::iterate_seconds,
                "From clearing to the last flush, on the device's clock.")
        .def_ro("filter_seconds", &Statistics::filter_seconds, "Density estimation, filter and tone.")
        .def("__repr__", [](const Statistics& self) {
            return nb::str("Statistics(mode={!r}, iterations={}, deposits={}, lost={}, iterate_seconds={:.4g})")
                .format(name_of(self.mode), self.iterations, self.deposits, self.lost, self.iterate_seconds);
        });
}

} // namespace

void bind_pictures(nb::module_& module) {
    bind_statistics(module);
    nb::class_<Picture>(module, "Picture")
        .def_prop_ro("width", &Picture::width)
        .def_prop_ro("height", &Picture::height)
        .def_prop_ro("gpu", &Picture::gpu)
        .def_prop_ro("is_half", [](const Picture& self) { return self.depth() == Depth::half; })
        .def_prop_ro("statistics", [](const Picture& self) { return self.statistics(); })
        .def_prop_ro("warnings", [](const Picture& self) { return to_texts(self.warnings()); })
        .def("on_host",
             [](const Picture& self) {
                 const auto read = [&] { return self.bytes().data(); };
                 return array_at(self.gpu() ? on_own_thread(read) : read(), self, layout_of(self));
             })
        .def("on_gpu",
             [](const Picture& self) {
                 return array_of(on_own_thread([&] { return self.device_bytes(); }), layout_of(self));
             })
        .def("save", [](const Picture& self, const std::filesystem::path& file,
                        bool metadata) { on_own_thread([&] { self.save(file, metadata_if(metadata)); }); })
        .def("encoded", [](const Picture& self, const std::string& ending, bool metadata) {
            const std::string bytes = on_own_thread([&] { return self.encoded(ending, metadata_if(metadata)); });
            return nb::bytes(bytes.data(), bytes.size());
        });

    nb::class_<DeviceHistogram>(module, "Histogram")
        .def_prop_ro("supersample", [](const DeviceHistogram& self) { return self.format.grid.supersample; })
        .def_prop_ro("gutter", [](const DeviceHistogram& self) { return self.format.grid.gutter; })
        .def_prop_ro("is_weighted", [](const DeviceHistogram& self) { return self.format.weighted(); })
        .def_prop_ro("colour_unit", [](const DeviceHistogram& self) { return self.format.colour_unit; })
        .def_prop_ro("density_unit", [](const DeviceHistogram& self) { return self.format.density_unit; })
        .def_prop_ro("gpu", [](const DeviceHistogram& self) { return self.totals.gpu(); })
        .def("on_device", [](const DeviceHistogram& self,
                             bool is_signed) { return array_of(self.totals, layout_of(self, is_signed)); })
        .def("on_host", [](const DeviceHistogram& self, bool is_signed) {
            if (!self.totals.gpu()) return array_of(self.totals, layout_of(self, is_signed));
            std::vector<std::byte> copy(self.totals.size());
            std::byte* const data = copy.data();
            on_own_thread([&] { self.totals.copy_to(data); });
            return array_at(data, std::move(copy), layout_of(self, is_signed));
        });
}

} // namespace kiln::python
