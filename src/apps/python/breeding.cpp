#include "apps/python/threads.hpp"

namespace kiln::python {
namespace {

/// The flame, and whether it is fit to show.
std::tuple<Flame, bool> breed(const std::function<breeding::Offspring()>& make) {
    breeding::Offspring child = without_gil(make);
    return {std::move(child.flame), child.acceptable};
}

} // namespace

void bind_breeding(nb::module_& module) {
    using namespace breeding;
    nb::class_<Options>(module, "BreedingOptions")
        .def("__init__", [](Options* self, const std::vector<std::string>& variations, Given<bool> plugins,
                            Given<int> symmetry, Given<int> tries) {
            Options options{.plugins = plugins("plugins"), .symmetry = symmetry("symmetry"), .tries = tries("tries")};
            for (const std::string& name : variations)
                if (!options.pool.emplace_back(pool_variation(name)))
                    throw Error("there is no variation \"" + excerpt(name) + "\" to breed with");
            new (self) Options(std::move(options));
        });

    // The parents are copied, since another thread may change Python's while the GIL is released.
    module.def("fresh_seed", &fresh_seed);
    module.def("random_flame", [](Given<u64> given, const Options& options) {
        return breed([&, seed = given("seed")] { return random_flame(seed, options); });
    });
    module.def("mutate", [](const Flame& parent, Given<u64> seed, Given<Mutation> vary, Given<double> amount,
                            const Options& options) {
        return breed(std::bind_front(mutate, parent, seed("seed"), vary("vary"), amount("amount"), options));
    });
    module.def("cross", [](const Flame& first, const Flame& second, Given<u64> seed, Given<Crossing> method,
                           const Options& options) {
        return breed(std::bind_front(cross, first, second, seed("seed"), method("method"), options));
    });
    module.def("interpolate", [](const Flame& from, const Flame& to, Given<double> position, Given<double> stagger) {
        return interpolate(from, to, position("position"), stagger("stagger"));
    });
}

} // namespace kiln::python
