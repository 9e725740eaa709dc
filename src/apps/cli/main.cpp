#include "apps/cli/commands.hpp"
#include "apps/common/console.hpp"
#include "util/platform/process.hpp"

int main(int count, char** arguments) try {
    using namespace kiln::cli;
    kiln::start_process();
    const auto add_commands = [&](CLI::App& program) {
        add_render(program);
        add_animate(program);
        add_merge(program);
        add_compare(program);
        add_view(program, std::span(arguments, count));
        add_info(program);
        add_genome(program);
        add_bench(program);
        add_lab(program);
        add_generate(program);
    };
    const int status =
        run_command_line("kiln", "Kiln renders fractal flames, and loses no sample.", count, arguments, add_commands);
    if (status == 0 && (std::fflush(stdout) != 0 || std::ferror(stdout)))
        throw kiln::make_error("cannot write to stdout");
    return status;
} catch (const std::exception& error) {
    kiln::cli::report(error);
    return 1;
}
