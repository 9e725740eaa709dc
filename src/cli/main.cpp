#include "arguments/subcommand.hpp"
#include "cli/animate.hpp"
#include "cli/bench.hpp"
#include "cli/compare.hpp"
#include "cli/console.hpp"
#include "cli/generate.hpp"
#include "cli/genome.hpp"
#include "cli/info.hpp"
#include "cli/lab.hpp"
#include "cli/merge.hpp"
#include "cli/process.hpp"
#include "cli/render.hpp"
#include "cli/view.hpp"

namespace kiln::cli {
namespace {

int run(int count, char** arguments) {
    Subcommand program{"kiln", "Kiln renders fractal flames, and loses no sample."};
    add_render(program);
    add_animate(program);
    add_merge(program);
    add_compare(program);
    add_view(program);
    add_info(program);
    add_genome(program);
    add_bench(program);
    add_lab(program);
    add_generate(program);

    const int status = parse_and_run(program, count, arguments);
    if (status == 0 && (std::fflush(stdout) != 0 || std::ferror(stdout))) throw Error("cannot write to stdout");
    return status;
}

} // namespace
} // namespace kiln::cli

int main(int count, char** arguments) try {
    kiln::cli::start_process();
    return kiln::cli::run(count, arguments);
} catch (const std::exception& error) {
    kiln::cli::report(error);
    return 1;
}
