#include "apps/cli/ranks.hpp"

#include "apps/common/console.hpp"
#include "apps/common/syntax.hpp"

namespace kiln::cli {

void run_on_every_rank(bool has_own_shard, const std::function<void(const Ranks&)>& work) {
    if (const int tasks = Ranks::unjoined_tasks(); tasks > 1 && !has_own_shard)
        throw make_error(
            "srun started {} tasks without MPI, so each would render the same pictures to the same files: use "
            "srun --mpi=pmix, or give each task its own --share or --shard; KILN_MPI=off makes each process work alone",
            tasks);
    const Ranks& ranks = Ranks::join();
    try {
        work(ranks);
    } catch (const std::exception& error) {
        if (ranks.size() == 1) throw;
        report(make_error("rank {}: {}", ranks.rank(), message_of(error)));
        ranks.abort(dynamic_cast<const UsageError*>(&error) ? 2 : 1);
    }
}

} // namespace kiln::cli
