#pragma once
// The processes that mpirun or srun started together.

#include "util/kernel/portable.hpp"

#include <span>
#include <type_traits>
#include <vector>

namespace kiln {

struct MpiCalls;

/// The default is this process alone. Where there are other ranks, only the thread that joined may use the object, and
/// every rank must make the calls from add_up() on in the same order.
class Ranks {
public:
    /// The ranks of the MPI job that this process belongs to. The first call loads MPI, but only under a launcher that
    /// started more than one process, and throws Error if that fails. With KILN_MPI=off, the process works alone.
    static const Ranks& join();

    /// How many tasks srun started without MPI, each of which takes itself to be alone; otherwise 1.
    static int unjoined_tasks();

    /// What join() has returned; until then, this process alone.
    static const Ranks& current();

    int rank() const { return rank_; }
    int size() const { return size_; }
    /// Rank 0 writes what there is only one of.
    bool leads() const { return rank_ == 0; }

    /// The number of ranks on this machine.
    int node_size() const { return node_size_; }
    /// Which GPU this rank takes, of the `count` that it can see.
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

    /// Rank 0's value.
    template <class T> T leaders(const T& own) const { return gather(own).front(); }

    /// The last call before the process exits; a launcher takes an exit without it for a failure.
    void leave() const;

private:
    void gather_bytes(const void* own, int bytes, void* all) const;

    const MpiCalls* mpi_ = nullptr;
    int rank_ = 0, size_ = 1, node_rank_ = 0, node_size_ = 1;
};

} // namespace kiln
