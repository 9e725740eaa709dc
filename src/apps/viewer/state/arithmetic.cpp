#include "apps/viewer/state/arithmetic.hpp"

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln::viewer {

std::optional<double> evaluate(std::string text) try {
    std::ranges::replace(text, ',', '.');
    mu::Parser parser;
    parser.SetArgSep(';');
    parser.DefineConst("pi", std::numbers::pi);
    parser.SetExpr(text);
    const double value = parser.Eval();
    return parser.GetNumResults() == 1 && std::isfinite(value) ? std::optional(value) : std::nullopt;
} catch (const mu::ParserError&) {
    return std::nullopt;
}

} // namespace kiln::viewer
