#include "variations/expression.hpp"

#include "util/error.hpp"
#include "util/text.hpp"
#include "variations/formulas/common/program.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numbers>

namespace kiln {
namespace {

using variations::Opcode;

struct NamedFunction {
    std::string_view name;
    Opcode opcode;
    int argument_count;
};

#define KILN_ONE_ARGUMENT(NAME, VALUE) {#NAME, Opcode::NAME, 1},
#define KILN_TWO_ARGUMENTS(NAME, VALUE) {#NAME, Opcode::NAME, 2},
constexpr NamedFunction named_functions[] = {{"abs", Opcode::fabs, 1},
                                             {"signum", Opcode::sign, 1},
                                             KILN_UNARY_FUNCTIONS(KILN_ONE_ARGUMENT)
                                                 KILN_BINARY_FUNCTIONS(KILN_TWO_ARGUMENTS)};
#undef KILN_ONE_ARGUMENT
#undef KILN_TWO_ARGUMENTS

constexpr std::pair<std::string_view, double> named_constants[] = {{"pi", pi},
                                                                   {"PI", pi},
                                                                   {"M_PI", pi},
                                                                   {"M_2PI", tau},
                                                                   {"M_PI_2", pi / 2},
                                                                   {"M_PI_4", pi / 4},
                                                                   {"M_1_PI", 1 / pi},
                                                                   {"M_2_PI", 2 / pi},
                                                                   {"E", std::numbers::e},
                                                                   {"M_E", std::numbers::e},
                                                                   {"M_SQRT2", std::numbers::sqrt2}};

struct InfixOperator {
    std::string_view symbol;
    Opcode opcode;
    int precedence;
};

/// A symbol comes before any that it starts with.
constexpr InfixOperator infix_operators[] = {
    {"||", Opcode::logical_or, 1}, {"&&", Opcode::logical_and, 2},   {"==", Opcode::equal, 3},
    {"!=", Opcode::unequal, 3},    {"<=", Opcode::less_or_equal, 4}, {">=", Opcode::greater_or_equal, 4},
    {"<", Opcode::less, 4},        {">", Opcode::greater, 4},        {"+", Opcode::add, 5},
    {"-", Opcode::subtract, 5},    {"*", Opcode::multiply, 6},       {"/", Opcode::divide, 6},
    {"%", Opcode::fmod, 6}};

/// A recursive-descent parser. Each function that reads a value returns whether Java takes it for an integer, since the
/// quotient of two integers is truncated.
class ExpressionCompiler {
public:
    ExpressionCompiler(std::string_view formula, std::span<const std::string_view> variables,
                       std::vector<float>& program)
        : rest_(trimmed(formula)), variables_(variables), program_(program), start_(program.size()) {}

    void compile() {
        if (rest_.empty())
            emit_constant(0);
        else
            read_expression();
        if (!rest_.empty()) refuse("an operator");
        emit(Opcode::end, 1);
    }

private:
    [[noreturn]] void refuse(std::string_view expected) const {
        if (rest_.empty()) throw make_error("the formula ends where {} should follow", expected);
        throw make_error("the formula needs {} at \"{}\"", expected, excerpt(rest_));
    }

    bool has_at(std::size_t place, std::string_view any_of) const {
        return place < rest_.size() && any_of.find(rest_[place]) != std::string_view::npos;
    }
    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_ = trimmed(rest_.substr(taken.size()));
        return taken;
    }
    bool accept(std::string_view symbol) { return rest_.starts_with(symbol) && !take(symbol.size()).empty(); }
    void expect(std::string_view symbol) {
        if (!accept(symbol)) refuse(fmt::format("\"{}\"", symbol));
    }

    /// Every instruction takes its arguments from the stack and leaves one value there.
    void emit(Opcode opcode, int argument_count, std::initializer_list<float> operands = {}) {
        program_.push_back(float(opcode));
        program_.insert(program_.end(), operands);
        stack_size_ += 1 - argument_count;
        if (stack_size_ > variations::max_program_stack) refuse_nesting();
        if (program_.size() - start_ > max_program_size)
            throw make_error("the formula is longer than the limit of about {} symbols", max_program_size / 2);
    }
    void emit_constant(double value) { emit(Opcode::constant, 0, {float(value), float(value - float(value))}); }
    [[noreturn]] static void refuse_nesting() {
        throw make_error("the formula is nested deeper than the limit of {} levels", variations::max_program_stack);
    }

    bool read_expression() {
        const bool is_integer = read_operators(1);
        if (!accept("?")) return is_integer;
        const bool first_is_integer = read_expression();
        expect(":");
        const bool second_is_integer = read_expression();
        emit(Opcode::choose, 3);
        return first_is_integer && second_is_integer;
    }

    bool read_operators(int min_precedence) {
        for (bool is_integer = read_operand();;) {
            const auto* next = std::ranges::find_if(
                infix_operators, [&](const InfixOperator& entry) { return rest_.starts_with(entry.symbol); });
            if (next == std::end(infix_operators) || next->precedence < min_precedence) return is_integer;
            take(next->symbol.size());
            is_integer = read_operators(next->precedence + 1) && is_integer;
            emit(is_integer && next->opcode == Opcode::divide ? Opcode::divide_integers : next->opcode, 2);
        }
    }

    bool read_operand() {
        // Brackets and signs take no room on the program's stack, but they do on the parser's.
        if (++nesting_ > 8 * variations::max_program_stack) refuse_nesting();
        bool is_integer = false;
        if (accept("(")) {
            is_integer = read_expression();
            expect(")");
        } else if (accept("+")) {
            is_integer = read_operand();
        } else if (has_at(0, "-!")) {
            const Opcode opcode = take(1) == "-" ? Opcode::negate : Opcode::logical_not;
            is_integer = read_operand();
            emit(opcode, 1);
        } else {
            is_integer = has_at(0, "0123456789.") ? read_number() : read_name();
        }
        --nesting_;
        return is_integer;
    }

    bool read_number() {
        std::size_t size = std::min(rest_.find_first_not_of("0123456789."), rest_.size());
        if (has_at(size, "eE")) {
            size += has_at(size + 1, "+-") ? 2 : 1;
            size = std::min(rest_.find_first_not_of("0123456789", size), rest_.size());
        }
        double value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + size, value);
        if (error != std::errc() || end != rest_.data() + size || value > variations::huge) refuse("a number");
        emit_constant(value);
        // Java marks a real number with a suffix, too.
        if (has_at(size, "dDfF")) ++size;
        return take(size).find_first_not_of("0123456789") == std::string_view::npos;
    }

    bool read_name() {
        const bool is_javas = accept("Math.");
        const auto end = std::ranges::find_if(rest_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
        if (end == rest_.begin()) refuse("a number or a name");
        const std::string_view name = take(std::size_t(end - rest_.begin()));
        if (const auto found = std::ranges::find(variables_, name); found != variables_.end()) {
            emit(Opcode::variable, 0, {float(found - variables_.begin())});
            return false;
        }
        for (const auto& [constant, value] : named_constants) {
            if (constant != name) continue;
            emit_constant(value);
            return false;
        }
        const auto* function = std::ranges::find(named_functions, name, &NamedFunction::name);
        if (function == std::end(named_functions))
            throw make_error("the formula has the unknown name \"{}\"", excerpt(name));
        bool takes_integers = true;
        for (int argument = 0; argument < function->argument_count; ++argument) {
            expect(argument == 0 ? "(" : ",");
            takes_integers = read_expression() && takes_integers;
        }
        expect(")");
        emit(function->opcode, function->argument_count);
        if (!is_javas) return name == "sign";
        return name == "round" || (takes_integers && (name == "abs" || name == "min" || name == "max"));
    }

    std::string_view rest_; ///< What is still to be read, without white space at its start.
    std::span<const std::string_view> variables_;
    std::vector<float>& program_;
    std::size_t start_;
    int stack_size_ = 0, nesting_ = 0;
};

} // namespace

void compile_expression(std::string_view formula, std::span<const std::string_view> variables,
                        std::vector<float>& program) {
    ExpressionCompiler(formula, variables, program).compile();
}

} // namespace kiln
