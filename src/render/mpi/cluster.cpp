#include "render/mpi/cluster.hpp"

#include "render/mpi/mpi_calls.hpp"
#include "util/error.hpp"
#include "util/platform/dynamic_library.hpp"
#include "util/platform/process.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace kiln {
namespace {

constexpr std::string_view way_out = "KILN_MPI=off makes each process work alone";

Cluster joined;

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

int count_in(std::string_view text) {
    int count = 1;
    std::from_chars(text.data(), text.data() + text.size(), count);
    return count;
}

/// How many processes an MPI launcher says that it started. Slurm's tasks count only if srun gave them MPI.
int launched_size(bool has_own_part) {
    if (variable("KILN_MPI") == "off") return 1;
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (!variable(name).empty()) return count_in(variable(name));
    const int tasks = count_in(variable("SLURM_STEP_NUM_TASKS"));
    if (!variable("PMIX_RANK").empty()) return tasks;
    // Under srun --pty, the one task that has the terminal is all that the user runs.
    if (tasks > 1 && !has_own_part && variable("SLURM_PTY_PORT").empty())
        throw make_error(
            "srun started {} tasks without MPI, so each would render the same pictures to the same files: use "
            "srun --mpi=pmix, or give each task its own --share or --shard; {}",
            tasks, way_out);
    return 1;
}

/// The module is beside the program in a build folder, and among the libraries once installed.
const MpiCalls& load_module() {
    const std::filesystem::path folder = own_program().parent_path();
    for (const char* place : {".", KILN_MODULES_FROM_PROGRAMS}) {
        const std::filesystem::path path = folder / place / "kiln-mpi.so";
        if (!std::filesystem::exists(path)) continue;
        // MPI's own plug-ins look for its symbols among the global ones.
        const DynamicLibrary module(path, true);
        const void* calls = module.symbol("kiln_mpi_calls_1");
        if (!calls)
            throw make_error("cannot load MPI: {}; {}",
                             module.is_loaded() ? path.string() + " is of another version" : module.error(), way_out);
        return *static_cast<const MpiCalls*>(calls);
    }
    throw make_error("several processes were started, but kiln-mpi.so is missing: Kiln was built without MPI, or the "
                     "package kiln-mpi is not installed; {}",
                     way_out);
}

} // namespace

const Cluster& Cluster::current() { return joined; }

const Cluster& Cluster::join(bool has_own_part) {
    static const Cluster& once = joined = [&] {
        Cluster cluster;
        const int launched = launched_size(has_own_part);
        if (launched <= 1) return cluster;
        cluster.mpi_ = &load_module();
        cluster.mpi_->start(cluster.rank_, cluster.size_, cluster.node_rank_, cluster.node_size_);
        if (cluster.size_ != launched)
            throw make_error("{} processes were started, but MPI joined {}: use the launcher of the MPI that Kiln was "
                             "built with; {}",
                             launched, cluster.size_, way_out);
        return cluster;
    }();
    return once;
}

void Cluster::abort(int status) const {
    std::fflush(nullptr);
    if (mpi_) mpi_->abort(status);
    std::_Exit(status);
}

void Cluster::add_up(std::span<u64> values) const {
    if (mpi_) mpi_->add_up(values.data(), int(values.size()), leads());
}

void Cluster::gather_bytes(const void* own, int bytes, void* all) const {
    if (mpi_) mpi_->gather(own, bytes, all);
}

void Cluster::leave() const {
    if (mpi_) mpi_->finish();
}

} // namespace kiln
