#pragma once
// The processes that mpirun or srun started together.

#include "util/kernel/portable.hpp"

#include <span>
#include <type_traits>
#include <vector>

namespace kiln {

struct MpiCalls;

/// Made by default, it is this process alone. Where there are others, only the thread that joined may call it, and
/// every rank must make the calls from add_up() on in the same order.
class Cluster {
public:
    /// The job that this process belongs to. The first call loads MPI, but only under a launcher that started more
    /// than one process, and throws Error if that fails. KILN_MPI=off in the environment keeps the process alone.
    /// Slurm tasks that were started without MPI are an Error too, unless each `has_own_part` of the work.
    static const Cluster& join(bool has_own_part = false);

    /// What join() has returned; until then, this process alone.
    static const Cluster& current();

    int rank() const { return rank_; }
    int size() const { return size_; }
    /// Rank 0 writes what there is only one of.
    bool leads() const { return rank_ == 0; }

    /// Among the processes on this machine.
    int node_rank() const { return node_rank_; }
    int node_size() const { return node_size_; }
    /// Which to take of the GPUs that this process can see.
    int gpu_among(int count) const { return count > 0 ? node_rank_ % count : 0; }

    /// Ends every process of the job, this one included, with an exit status above 0.
    [[noreturn]] void abort(int status) const;

    /// Leaves the sums over all ranks with rank 0. Takes fewer than 2^31 values.
    void add_up(std::span<u64> values) const;

    /// Every rank's value, in the order of the ranks. So it also waits for all of them.
    template <class T> std::vector<T> gather(const T& own) const {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
        std::vector<T> all(size_, own);
        gather_bytes(&own, int(sizeof(T)), all.data());
        return all;
    }

    /// The last call before the process exits; a launcher takes an exit without it for a failure.
    void leave() const;

private:
    void gather_bytes(const void* own, int bytes, void* all) const;

    const MpiCalls* mpi_ = nullptr;
    int rank_ = 0, size_ = 1, node_rank_ = 0, node_size_ = 1;
};

} // namespace kiln
