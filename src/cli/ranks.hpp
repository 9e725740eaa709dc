#pragma once

#include "cluster/cluster.hpp"

#include <functional>

namespace kiln::cli {

/// Joins the MPI job, if there is one, and runs `work`. What it throws then ends every rank.
void run_on_every_rank(const std::function<void(const Cluster&)>& work);

} // namespace kiln::cli
