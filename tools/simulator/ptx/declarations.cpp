#include "simulator/ptx/declarations.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>

namespace warpwise::ptx {
namespace {

constexpr uint64_t largestVariable = uint64_t{1} << 40;

Relocation parseAddress(Lexer& lexer) {
    Relocation relocation;
    relocation.symbol = lexer.takeWord();
    if (relocation.symbol == "generic" && lexer.accept("(")) {
        relocation.symbol = lexer.takeWord();
        lexer.expect(")");
    }
    if (lexer.accept("+") || lexer.at("-")) relocation.addend = static_cast<int64_t>(lexer.takeInteger());
    return relocation;
}

void parseInitialElement(Lexer& lexer, Variable& variable) {
    uint64_t bits = 0;
    std::optional<Relocation> relocation;
    if (lexer.peek().kind == Token::Kind::word) {
        relocation = parseAddress(lexer);
    } else {
        const Operand literal = parseLiteral(lexer);
        bits = literal.value;
        if (literal.kind == Operand::Kind::float64 && variable.type == Type::f32) {
            bits = std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
        }
        if (lexer.accept("(")) { // 0xFF00(address) is the address's second byte
            relocation = parseAddress(lexer);
            relocation->onlyByte = std::countr_zero(bits) / 8 % 8;
            lexer.expect(")");
        }
    }
    if (relocation) {
        relocation->offset = variable.initialBytes.size();
        variable.relocations.push_back(*relocation);
    }
    for (unsigned byte = 0; byte < bytesOf(variable.type); byte++) {
        variable.initialBytes.push_back(static_cast<uint8_t>(bits >> (8 * byte)));
    }
}

void parseInitialValue(Lexer& lexer, Variable& variable) {
    int depth = 0;
    do {
        if (lexer.accept("{")) depth++;
        else if (lexer.accept("}")) depth--;
        else if (!lexer.accept(",")) parseInitialElement(lexer, variable);
    } while (depth > 0);
    variable.size = std::max<uint64_t>(variable.size, variable.initialBytes.size());
}

} // namespace

Variable parseVariableType(Lexer& lexer) {
    Variable variable;
    uint64_t elements = 1;
    bool describesPointee = false; // what follows .ptr is about the memory that a parameter points to
    while (lexer.atDirective()) {
        const std::string_view word = lexer.take().text.substr(1);
        if (word == "align") {
            const uint64_t alignment = lexer.takeInteger();
            if (!std::has_single_bit(alignment) || alignment > largestVariable) lexer.fail("bad alignment");
            if (!describesPointee) variable.alignment = alignment;
        } else if (const auto space = spaceNamed(word)) {
            if (!describesPointee) variable.space = *space;
        } else if (const auto type = typeNamed(word)) {
            variable.type = *type;
        } else if (word == "attribute") {
            lexer.skipPast(")");
        } else if (word == "v2" || word == "v4") {
            elements = word[1] - '0';
        }
        describesPointee |= word == "ptr";
        variable.external |= word == "extern";
    }
    variable.size = elements * bytesOf(variable.type);
    variable.alignment = std::max(variable.alignment, variable.size);
    return variable;
}

Variable parseDeclarator(Lexer& lexer, const Variable& type) {
    Variable variable = type;
    variable.name = lexer.takeWord();
    while (lexer.accept("[")) {
        const uint64_t count = lexer.at("]") ? 0 : lexer.takeInteger();
        if (count != 0 && variable.size > largestVariable / count) lexer.fail("the array is too large");
        variable.size *= count;
        lexer.expect("]");
    }
    if (lexer.accept("=")) parseInitialValue(lexer, variable);
    return variable;
}

Operand parseLiteral(Lexer& lexer) {
    const bool negative = lexer.accept("-");
    const std::string_view text = lexer.peek().text;
    if (lexer.peek().kind != Token::Kind::number) lexer.fail("expected a number");
    Operand literal;
    const char marker = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
    if (marker == 'f' || marker == 'd') {
        literal.kind = marker == 'f' ? Operand::Kind::float32 : Operand::Kind::float64;
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data() + 2, end, literal.value, 16).ptr != end) lexer.fail("bad float");
        lexer.take();
    } else if (text.find('.') != std::string_view::npos) {
        std::string decimal(lexer.take().text);
        if ((decimal.back() | 0x20) == 'e') { // the exponent's sign ended the token
            decimal += lexer.take().text;
            decimal += lexer.take().text;
        }
        literal.kind = Operand::Kind::float64;
        literal.value = std::bit_cast<uint64_t>(std::strtod(decimal.c_str(), nullptr));
    } else {
        literal.value = lexer.takeInteger();
    }
    if (negative && literal.kind == Operand::Kind::integer) literal.value = 0 - literal.value;
    else if (negative) literal.value ^= uint64_t{1} << (literal.kind == Operand::Kind::float32 ? 31 : 63);
    return literal;
}

} // namespace warpwise::ptx
