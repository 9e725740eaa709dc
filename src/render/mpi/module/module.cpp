#include "render/mpi/mpi_calls.hpp"

#include <mpi.h>

namespace kiln {
namespace {

void start(int& rank, int& size, int& node_rank, int& node_size) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm node{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_rank);
    MPI_Comm_size(node, &node_size);
    MPI_Comm_free(&node);
}

void add_up(u64* values, int count, bool leads) {
    MPI_Reduce(leads ? MPI_IN_PLACE : values, leads ? values : nullptr, count, MPI_UINT64_T, MPI_SUM, 0,
               MPI_COMM_WORLD);
}

void gather(const void* own, int bytes, void* all) {
    MPI_Allgather(own, bytes, MPI_BYTE, all, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

void end_job(int status) { MPI_Abort(MPI_COMM_WORLD, status); }
void finish() { MPI_Finalize(); }

} // namespace
} // namespace kiln

const kiln::MpiCalls kiln_mpi_calls_1{kiln::start, kiln::add_up, kiln::gather, kiln::end_job, kiln::finish};
