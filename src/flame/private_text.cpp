#include "flame/write.hpp"

namespace kiln {

Flame without_private_text(Flame flame) {
    std::erase_if(flame.other_attributes, [](const Attribute& attribute) { return attribute.name == "notes"; });
    std::erase_if(flame.other_elements, [](const std::string& xml) { return xml.starts_with("<edit"); });
    return flame;
}

} // namespace kiln
