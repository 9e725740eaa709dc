#pragma once

#include "render/mpi/ranks.hpp"

#include <functional>

namespace kiln::cli {

/// Joins the MPI job, if there is one, and runs `work`. In an MPI job, an exception from `work` ends every rank.
/// `has_own_shard` says that the options already give this process its own shard of the work.
void run_on_every_rank(bool has_own_shard, const std::function<void(const Ranks&)>& work);

} // namespace kiln::cli
