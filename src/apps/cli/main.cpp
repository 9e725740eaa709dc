#include "apps/cli/animate.hpp"
#include "apps/cli/bench.hpp"
#include "apps/cli/compare.hpp"
#include "apps/cli/generate.hpp"
#include "apps/cli/genome.hpp"
#include "apps/cli/info.hpp"
#include "apps/cli/lab.hpp"
#include "apps/cli/merge.hpp"
#include "apps/cli/render.hpp"
#include "apps/cli/view.hpp"
#include "apps/common/console.hpp"
#include "apps/common/process.hpp"
#include "apps/common/subcommand.hpp"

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
    if (status == 0 && (std::fflush(stdout) != 0 || std::ferror(stdout))) throw make_error("cannot write to stdout");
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
