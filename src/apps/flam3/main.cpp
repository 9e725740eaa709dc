#include "apps/common/console.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/programs.hpp"
#include "util/error.hpp"
#include "util/platform/process.hpp"

namespace kiln::flam3 {
namespace {

constexpr std::string_view help = R"(Kiln in place of flam3, version FLAM3-{}

Options are environment variables, as in flam3:

  in=pack.flame prefix=still. flam3-render      a picture of each flame
  in=keys.flame begin=0 end=99 flam3-animate    the frames between keyframes
  sequence=pack.flame nframes=160 flam3-genome  flames, as XML on standard output

Pictures: in, out, prefix, format (png, jpg, ppm), bpc, jpeg, transparency, qs, ss, nthreads, isaac_seed, verbose, force
Frames:   begin, end, dtime, time, frame, write_genome
Flames:   repeat, seed, template, clone, clone_all, mutate, cross0, cross1, method, sequence, rotate, inter, animate

The page flam3.md of Kiln's manual lists them all.
)";

int run(std::string_view name, const char* argument) {
    const bool is_genome = name == "flam3-genome";
    if (!is_genome && name != "flam3-render" && name != "flam3-animate")
        throw make_error("start this program as flam3-render, flam3-animate or flam3-genome");
    if (!argument) return is_genome ? genome() : name == "flam3-render" ? render() : animate();
    if (argument == std::string_view("--version")) {
        fmt::print("FLAM3-{}\n", version());
        return 0;
    }
    fmt::print(is_genome ? stderr : stdout, help, version());
    return is_genome ? usage_status : 0;
}

} // namespace
} // namespace kiln::flam3

int main(int count, char** arguments) try {
    kiln::start_process();
    kiln::cli::set_force_option("force=1");
    const std::filesystem::path program = count > 0 ? arguments[0] : "";
    return kiln::flam3::run(program.filename().native(), count > 1 ? arguments[1] : nullptr);
} catch (const std::exception& error) {
    kiln::cli::report(error);
    return 1;
}
