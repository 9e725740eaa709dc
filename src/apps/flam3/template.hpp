#pragma once

#include "flame/flame.hpp"

#include <set>

namespace kiln::flam3 {

/// The first flame of a file, as the source of other flames' size, quality and filters.
class Template {
public:
    explicit Template(const std::string& path);

    void apply(Flame& flame) const;

private:
    Flame flame_;
    std::set<std::string> stated_; ///< The attributes that the template's flame states.
};

} // namespace kiln::flam3
