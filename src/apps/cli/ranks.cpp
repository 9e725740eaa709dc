#include "apps/cli/ranks.hpp"

#include "apps/common/console.hpp"
#include "apps/common/syntax.hpp"

namespace kiln::cli {

void run_on_every_rank(bool has_own_part, const std::function<void(const Cluster&)>& work) {
    const Cluster& cluster = Cluster::join(has_own_part);
    try {
        work(cluster);
    } catch (const std::exception& error) {
        if (cluster.size() == 1) throw;
        report(make_error("rank {}: {}", cluster.rank(), message_of(error)));
        cluster.abort(dynamic_cast<const UsageError*>(&error) ? 2 : 1);
    }
}

} // namespace kiln::cli
