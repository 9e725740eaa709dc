#include "apps/cli/commands.hpp"

#include "apps/common/documents.hpp"

namespace kiln::cli {
namespace {

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
0 when done, 1 for bad input or a failed render, and 2 for bad usage.
.SH FILES
These are under the prefix that Kiln was installed in, such as \fI/usr\fR.
.TP
.I share/kiln
Example flames and palettes.
.TP
.I share/doc/kiln
The whole manual.
.TP
.I lib/kiln/flam3
Programs that stand in for flam3\(aqs, once this folder is first on \fBPATH\fR.
.SH EXAMPLES
.nf
kiln render my.flame \-o out.png \-\-size 3840x2160 \-\-quality 2000
kiln view my.flame
.fi
)";

std::string kiln_manual(const CLI::App& program) { return manual_page(program, closing_sections); }

} // namespace

void add_generate(CLI::App& program) {
    using Writer = std::string (*)(const CLI::App&);
    CLI::App& command = *program.add_subcommand("generate", "Print the man page, or a shell's completion");
    const auto writer = std::make_shared<Writer>();
    const auto writers = choice<Writer>({{"man", kiln_manual}, {"bash", bash_completion}, {"zsh", zsh_completion}});
    add_option(command, "WHAT", *writer, writers, "What to print")->required();
    command.callback([writer, &program] { fmt::print("{}", (*writer)(program)); });
}

} // namespace kiln::cli
