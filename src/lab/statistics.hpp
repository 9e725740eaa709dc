#pragma once

#include "lab/result.hpp"

#include <span>

namespace kiln::lab {

/// The mean, and the sample standard deviation if there are two values or more.
Figure summarise(std::span<const double> values);

Figure scaled(const Figure& figure, double factor);

/// top / bottom, with their relative spreads added in quadrature.
Figure ratio(const Figure& top, const Figure& bottom);

/// The least-squares slope of a column against its rows' x, and the slope's standard error.
Figure fit_slope(std::span<const Row> rows, std::size_t column);

/// The share of `+=` updates that one cell loses if, on average, `rivals` other threads are between their load of it
/// and their store. An update is kept only if it loaded the last kept one, so kept updates are a window and a wait
/// apart, as calls are on a single telephone line: Erlang's loss formula.
inline double predicted_loss(double rivals) { return rivals / (1 + rivals); }

} // namespace kiln::lab
