#include "flame/advice.hpp"

#include "util/error.hpp"

#include <algorithm>

namespace kiln {

std::vector<std::string> advice(const Flame& flame, Chosen chosen) {
    constexpr int largest_preview = 320, suggested_side = 1920;
    constexpr double best_preview_quality = 50, suggested_quality = 1000;
    std::vector<std::string> messages;
    const auto say = [&](const std::string& message) { messages.push_back(flame.info.location.prefix(message)); };

    const int longer = std::max(flame.camera.width, flame.camera.height);
    if (!chosen.size && longer <= largest_preview && std::min(flame.camera.width, flame.camera.height) > 0)
        say(fmt::format("the saved size, {}x{}, is a preview setting; try --size {}x{}", flame.camera.width,
                        flame.camera.height, flame.camera.width * suggested_side / longer,
                        flame.camera.height * suggested_side / longer));
    // Zooming in raises the number of samples only to keep up with those that miss the frame.
    if (!chosen.quality && flame.sampling.quality <= best_preview_quality)
        say(fmt::format("the saved quality, {}, is a preview setting; try --quality {}", flame.sampling.quality,
                        suggested_quality));
    if (std::ranges::all_of(flame.first_layer().palette, [](const Rgba& colour) { return colour == Rgba{}; }))
        say("the flame has no palette, so the picture shows only its background");
    return messages;
}

} // namespace kiln
