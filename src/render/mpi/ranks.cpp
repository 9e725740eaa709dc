#include "render/mpi/ranks.hpp"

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

Ranks joined;

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

int count_in(std::string_view text) {
    int count = 1;
    std::from_chars(text.data(), text.data() + text.size(), count);
    return count;
}

/// How many processes an MPI launcher says that it started; 0 without one. srun is one only if it gave its tasks MPI.
int launched_size() {
    if (variable("KILN_MPI") == "off") return 1;
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
        if (!variable(name).empty()) return count_in(variable(name));
    return variable("PMIX_RANK").empty() ? 0 : count_in(variable("SLURM_STEP_NUM_TASKS"));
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

const Ranks& Ranks::current() { return joined; }

int Ranks::unjoined_tasks() {
    // Under srun --pty, the one task that has the terminal is all that the user runs.
    return launched_size() == 0 && variable("SLURM_PTY_PORT").empty() ? count_in(variable("SLURM_STEP_NUM_TASKS")) : 1;
}

const Ranks& Ranks::join() {
    static const Ranks& once = joined = [&] {
        Ranks ranks;
        const int launched = launched_size();
        if (launched <= 1) return ranks;
        ranks.mpi_ = &load_module();
        ranks.mpi_->start(ranks.rank_, ranks.size_, ranks.node_rank_, ranks.node_size_);
        if (ranks.size_ != launched)
            throw make_error("{} processes were started, but MPI joined {}: use the launcher of the MPI that Kiln was "
                             "built with; {}",
                             launched, ranks.size_, way_out);
        return ranks;
    }();
    return once;
}

void Ranks::abort(int status) const {
    std::fflush(nullptr);
    if (mpi_) mpi_->abort(status);
    std::_Exit(status);
}

void Ranks::add_up(std::span<u64> values) const {
    if (mpi_) mpi_->add_up(values.data(), int(values.size()), leads());
}

void Ranks::gather_bytes(const void* own, int bytes, void* all) const {
    if (mpi_) mpi_->gather(own, bytes, all);
}

void Ranks::leave() const {
    if (mpi_) mpi_->finish();
}

} // namespace kiln
