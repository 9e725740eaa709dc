#pragma once
// How values pass between Python and the members of Kiln's structs. They are always copied, so that no Python object
// points into another. Enumerations are words, arrays are tuples, and numbers are finite.

#include <kiln/kiln.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cmath>

namespace kiln::python {

namespace nb = nanobind;
using namespace nb::literals;

/// Text for Python. A file's name, and so a message, need not be UTF-8.
inline nb::str to_text(std::string_view text) { return nb::str(printable(text).c_str()); }

inline std::vector<nb::str> to_texts(const std::vector<std::string>& texts) {
    std::vector<nb::str> converted;
    std::ranges::transform(texts, std::back_inserter(converted), to_text);
    return converted;
}

[[noreturn]] inline void refuse(PyObject* kind, std::string_view name, const std::string& wanted, nb::handle given) {
    PyErr_Format(kind, "%s must be %s, got %.80R", std::string(name).c_str(), wanted.c_str(), given.ptr());
    throw nb::python_error();
}

/// The words for an enumeration's values, in order.
template <class Enum> std::vector<std::string> words_of() {
    std::vector<std::string> words;
    const auto name_up_to = [&](auto last) {
        for (int value = 0; value <= int(last); ++value) words.emplace_back(name_of(decltype(last)(value)));
    };
    if constexpr (std::is_same_v<Enum, Look>)
        name_up_to(Look::jwildfire);
    else if constexpr (std::is_same_v<Enum, Mode> || std::is_same_v<Enum, Backend>)
        name_up_to(Enum::automatic);
    else if constexpr (std::is_same_v<Enum, Precision>)
        name_up_to(Precision::float64);
    else if constexpr (std::is_same_v<Enum, Depth>)
        name_up_to(Depth::half);
    else if constexpr (std::is_same_v<Enum, breeding::Mutation>)
        name_up_to(breeding::Mutation::all_coefs);
    else if constexpr (std::is_same_v<Enum, breeding::Crossing>)
        name_up_to(breeding::Crossing::alternate);
    else if constexpr (std::is_same_v<Enum, Fit>)
        words = {"width", "height", "frame", "scale"};
    else if constexpr (std::is_same_v<Enum, MovieKind>)
        words = {"keyframes", "loop", "sequence", "curves"};
    else
        for (const std::string_view word : keywords(Enum{})) words.push_back(lower_case(word));
    return words;
}

/// Converts a T to and from Python. `Shown` is its type there, and `name` is what a message calls the value.
template <class T> struct Value {
    using Shown = T;

    static T show(const T& value) { return value; }
    static T read(std::string_view name, nb::handle given) {
        if (T value{}; nb::try_cast(given, value)) return value;
        if constexpr (std::is_same_v<T, bool>) {
            refuse(PyExc_TypeError, name, "True or False", given);
        } else if constexpr (std::is_integral_v<T>) {
            using Limits = std::numeric_limits<T>;
            if (!PyIndex_Check(given.ptr())) refuse(PyExc_TypeError, name, "a whole number", given);
            refuse(PyExc_ValueError, name,
                   "from " + std::to_string(Limits::min()) + " to " + std::to_string(Limits::max()), given);
        } else {
            refuse(PyExc_TypeError, name, "text", given);
        }
    }
};

template <> struct Value<double> {
    using Shown = double;

    static double show(double value) { return value; }
    static double read(std::string_view name, nb::handle given) {
        double value = 0;
        if (!nb::try_cast(given, value)) refuse(PyExc_TypeError, name, "a number", given);
        if (!std::isfinite(value)) refuse(PyExc_ValueError, name, "finite", given);
        return value;
    }
};

template <class Enum>
requires std::is_enum_v<Enum>
struct Value<Enum> {
    using Shown = std::string;

    static std::string show(Enum value) { return words_of<Enum>().at(std::size_t(value)); }
    static Enum read(std::string_view name, nb::handle given) {
        const std::vector<std::string> words = words_of<Enum>();
        std::string word;
        // A depth may be given as a number.
        nb::try_cast(nb::str(given), word);
        const auto found = std::ranges::find(words, lower_case(word));
        if (found != words.end()) return Enum(found - words.begin());
        std::string choices;
        for (const std::string& choice : words) choices += (choices.empty() ? "one of " : ", ") + choice;
        refuse(PyExc_ValueError, name, choices, given);
    }
};

template <class T> struct Value<std::optional<T>> {
    using Shown = std::optional<typename Value<T>::Shown>;

    static Shown show(const std::optional<T>& value) { return value ? Shown(Value<T>::show(*value)) : std::nullopt; }
    static std::optional<T> read(std::string_view name, nb::handle given) {
        return given.is_none() ? std::nullopt : std::optional(Value<T>::read(name, given));
    }
};

template <std::size_t size> struct Value<std::array<double, size>> {
    using Shown = decltype(std::tuple_cat(std::array<double, size>()));

    static Shown show(const std::array<double, size>& values) { return std::tuple_cat(values); }
    static std::array<double, size> read(std::string_view name, nb::handle given) {
        std::array<double, size> values{};
        if (!nb::try_cast(given, values)) refuse(PyExc_TypeError, name, std::to_string(size) + " numbers", given);
        if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
            refuse(PyExc_ValueError, name, "finite", given);
        return values;
    }
};

/// An argument that signatures show as a T. It takes any object, so that the message for a wrong one can name it.
template <class T> struct Given {
    nb::handle object;

    T operator()(std::string_view name) const { return Value<T>::read(name, object); }
};

/// Binds as a property the member that `path` leads to, which is a member or a member's member.
template <class Owner, class... Members>
void field(nb::class_<Owner>& type, const char* name, const char* doc, Members... path) {
    using T = std::remove_reference_t<decltype((std::declval<Owner&>().*....*path))>;
    const auto get = [=](const Owner& owner) { return Value<T>::show((owner.*....*path)); };
    const auto set = [=](Owner& owner, Given<T> given) { (owner.*....*path) = given(name); };
    if constexpr (requires(T value) { value.has_value(); })
        type.def_prop_rw(name, get, set, nb::for_getter(doc), nb::for_setter("value"_a.none()));
    else
        type.def_prop_rw(name, get, set, nb::for_getter(doc));
}

/// Binds a struct that can be made with its defaults or as a copy.
template <class T> nb::class_<T> value_class(nb::module_& module, const char* name, const char* doc) {
    nb::class_<T> type(module, name, doc);
    type.def(nb::init<>()).def(nb::init<const T&>(), "other"_a);
    type.def("__copy__", [](const T& self) { return self; });
    type.def("__deepcopy__", [](const T& self, nb::handle) { return self; });
    return type;
}

void bind_flames(nb::module_& module);
void bind_packs(nb::module_& module);
void bind_breeding(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_rendering(nb::module_& module);

} // namespace kiln::python

template <class T> struct nanobind::detail::type_caster<kiln::python::Given<T>> {
    NB_TYPE_CASTER(kiln::python::Given<T>, make_caster<typename kiln::python::Value<T>::Shown>::Name)

    bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
        value.object = source;
        return true;
    }
};
