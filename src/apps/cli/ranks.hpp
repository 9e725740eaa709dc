#pragma once

#include "render/mpi/cluster.hpp"

#include <functional>

namespace kiln::cli {

/// Joins the MPI job, if there is one, and runs `work`. What it throws then ends every rank.
/// `has_own_part` says that the options already give this process a share of its own.
void run_on_every_rank(bool has_own_part, const std::function<void(const Cluster&)>& work);

} // namespace kiln::cli
