#include "variations/vector_exceptions.hpp"

namespace kiln::test {
namespace {

constexpr VectorException exceptions[] = {
    // Whether an inner point is hidden hangs on the last bit of a double.
    {.name = "crop_triangle", .single_misses = 0.5},
    // The grain is a hash of every digit of the place, so only the means can agree.
    {.name = "dc_starsfield", .single_misses = 0.625},
    // The orbit's start is stored as a float, and each step enlarges the rounding errors of the last.
    {.name = "macmillan", .double_margin = 1e-6, .single_margin = 1e-3},
    // JWildfire adds 10^-6 to the radius.
    {.name = "falloff2", .double_margin = 1e-6},
    // The question-mark function is so steep that rounding its argument to a float shows.
    {.name = "minkQM", .single_margin = 1e-3},
    // Each draw is a short step of one random walk.
    {.name = "mandelbrot", .noise_factor = 10},
    // A cropped point repeats the last one that was kept.
    {.name = "post_smartcrop", .noise_factor = 3},
};

} // namespace

VectorException vector_exception(std::string_view name) {
    for (const std::string_view prefix : {"", "pre_", "post_"})
        for (const VectorException& exception : exceptions)
            if (name.starts_with(prefix) && name.substr(prefix.size()) == exception.name) return exception;
    return {};
}

} // namespace kiln::test
