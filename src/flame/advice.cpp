#include "flame/advice.hpp"

#include <algorithm>

namespace kiln {

std::vector<std::string> advice(const Flame& flame, Chosen chosen) {
    constexpr int largest_preview = 320, suggested_side = 1920;
    constexpr double best_preview_quality = 50, suggested_quality = 1000;
    std::vector<std::string> messages;
    const auto say = [&](const std::string& message) { messages.push_back(flame.location.prefix(message)); };

    const int longer = std::max(flame.width, flame.height);
    if (!chosen.size && longer <= largest_preview && std::min(flame.width, flame.height) > 0)
        say(fmt::format("the saved size, {}x{}, is a preview setting; try --size {}x{}", flame.width, flame.height,
                        flame.width * suggested_side / longer, flame.height * suggested_side / longer));
    // Zooming in raises the number of samples only to keep up with those that miss the frame.
    if (!chosen.quality && flame.quality <= best_preview_quality)
        say(fmt::format("the saved quality, {}, is a preview setting; try --quality {}", flame.quality,
                        suggested_quality));
    if (std::ranges::all_of(flame.palette, [](const Rgba& colour) { return colour == Rgba{}; }))
        say("the flame has no palette, so the picture shows only its background");
    return messages;
}

} // namespace kiln
