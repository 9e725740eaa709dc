#pragma once
// A stack machine that runs the formulas in a file; see variations/expression.hpp. The formulas reach it as numbers in
// a Table, so that nothing from a file is ever compiled as code.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

// Each entry is a name in formulas, and its value for the arguments a and b.
// clang-format off
#define KILN_UNARY_FUNCTIONS(X) \
    X(sin, sin(a)) X(cos, cos(a)) X(tan, tan(a)) X(asin, asin(a)) X(acos, acos(a)) X(atan, atan(a))                    \
    X(sinh, sinh(a)) X(cosh, cosh(a)) X(tanh, tanh(a)) X(acosh, acosh(a)) X(exp, exp(a)) X(log, log(a))                \
    X(log10, log10(a)) X(sqrt, sqrt(a)) X(cbrt, cbrt(a)) X(sqr, a * a) X(fabs, abs(a)) X(floor, floor(a))              \
    X(ceil, ceil(a)) X(round, floor(a + 0.5)) X(rint, rint(a)) X(trunc, trunc(a)) X(frac, a - trunc(a))                \
    X(sign, sign(a)) X(erf, erf(a)) X(lgamma, lgamma(a))
#define KILN_BINARY_FUNCTIONS(X) \
    X(atan2, atan2(a, b)) X(pow, pow(a, b)) X(fmod, fmod(a, b)) X(min, min(a, b)) X(max, max(a, b))                    \
    X(hypot, hypot(a, b))
#define KILN_UNARY_OPERATORS(X) X(negate, -a) X(logical_not, a == 0)
#define KILN_BINARY_OPERATORS(X) \
    X(add, a + b) X(subtract, a - b) X(multiply, a * b) X(divide, a / b) X(less, a < b) X(less_or_equal, a <= b)       \
    X(greater, a > b) X(greater_or_equal, a >= b) X(equal, a == b) X(unequal, a != b)                                  \
    X(logical_and, a != 0 && b != 0) X(logical_or, a != 0 || b != 0)                                                   \
    X(divide_integers, rint((a - fmod(a, b)) / b))

/// `constant` is followed by two floats whose sum it is, and `variable` by the variable's number. `choose` is ?:.
enum class Opcode : u8 {
    end, constant, variable, choose,
#define KILN_NAME(NAME, VALUE) NAME,
    KILN_UNARY_FUNCTIONS(KILN_NAME) KILN_UNARY_OPERATORS(KILN_NAME)
    KILN_BINARY_FUNCTIONS(KILN_NAME) KILN_BINARY_OPERATORS(KILN_NAME)
#undef KILN_NAME
};
// clang-format on

inline constexpr int max_program_stack = 32;

/// Runs the program that starts at `next`, and leaves `next` at the start of the one after it.
template <class Real> Real run_program(const float*& next, const Real* variables) {
    // The top of the stack is kept apart, so that it can stay in a register.
    Real stack[max_program_stack], top = 0;
    for (int depth = 0;;) {
        switch (Opcode(int(*next++))) {
        case Opcode::end: return top;
        case Opcode::constant:
            stack[depth++] = top;
            top = Real(next[0]) + Real(next[1]);
            next += 2;
            break;
        case Opcode::variable:
            stack[depth++] = top;
            top = variables[int(*next++)];
            break;
        case Opcode::choose:
            depth -= 2;
            top = stack[depth] != 0 ? stack[depth + 1] : top;
            break;
#define KILN_UNARY_CASE(NAME, VALUE)                                                                                   \
    case Opcode::NAME: {                                                                                               \
        const Real a = top;                                                                                            \
        top = VALUE;                                                                                                   \
        break;                                                                                                         \
    }
#define KILN_BINARY_CASE(NAME, VALUE)                                                                                  \
    case Opcode::NAME: {                                                                                               \
        const Real a = stack[--depth], b = top;                                                                        \
        top = VALUE;                                                                                                   \
        break;                                                                                                         \
    }
            KILN_UNARY_FUNCTIONS(KILN_UNARY_CASE)
            KILN_UNARY_OPERATORS(KILN_UNARY_CASE)
            KILN_BINARY_FUNCTIONS(KILN_BINARY_CASE)
            KILN_BINARY_OPERATORS(KILN_BINARY_CASE)
#undef KILN_UNARY_CASE
#undef KILN_BINARY_CASE
        }
    }
}

} // namespace kiln::variations
