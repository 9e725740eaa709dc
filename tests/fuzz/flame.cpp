// Any bytes give a flame or an InputError, and a flame that was read can be written and read again unchanged.
// Saving it without edits changes no byte.

#include "flame/advice.hpp"
#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"

#include <cstdint>
#include <cstdlib>

namespace {

void check_round_trip(const kiln::Flame& flame) {
    const std::string written = kiln::to_xml(flame);
    std::string again;
    try {
        again = kiln::to_xml(kiln::FlameFile::parse(written, "written").flame(0));
    } catch (const kiln::InputError& error) {
        again = error.what();
    }
    if (again == written) return;
    fmt::print(stderr, "written:\n{}\nread back:\n{}\n", written, again);
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    const auto file = kiln::FlameFile::parse({reinterpret_cast<const char*>(data), size}, "input");
    for (std::size_t i = 0; i < file.size(); ++i) try {
            const kiln::Flame flame = file.flame(i);
            check_round_trip(flame);
            if (file.with_flames({{i, flame}}) != file.with_flames({}) && file.form() != kiln::FileForm::container)
                std::abort();
            kiln::without_private_text(flame);
            kiln::advice(flame);
            kiln::validate(flame);
        } catch (const kiln::InputError&) {
        }
    file.find(file.name(0));
    return 0;
} catch (const kiln::InputError&) {
    return 0;
}
