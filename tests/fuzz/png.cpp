// Any bytes give a genome, none, or an InputError.

#include "image/decode.hpp"
#include "util/error.hpp"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    kiln::picture_comment(bytes, kiln::genome_keyword);
    kiln::decode_png(bytes);
    return 0;
} catch (const kiln::InputError&) {
    return 0;
}
