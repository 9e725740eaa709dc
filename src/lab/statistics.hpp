#pragma once

#include "lab/result.hpp"

#include <span>

namespace kiln::lab {

/// Returns the mean, and the sample standard deviation if there are two values or more.
Figure summarise(std::span<const double> values);

Figure scaled(const Figure& figure, double factor);

/// Returns top / bottom, with their relative spreads added in quadrature.
Figure ratio(const Figure& top, const Figure& bottom);

/// Returns the least-squares slope of a column against its rows' x, and the slope's standard error.
Figure fit_slope(std::span<const Row> rows, std::size_t column);

/// Returns the fraction of `+=` updates that a cell loses if, on average, `rivals` other threads are between their load
/// of it and their store. An update survives only if it loaded the last surviving one, so the cell acts as a single
/// server that drops arrivals while it is busy. This is Erlang's loss formula for one server.
inline double predicted_loss(double rivals) { return rivals / (1 + rivals); }

} // namespace kiln::lab
