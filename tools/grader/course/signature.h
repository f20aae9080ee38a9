// Function signatures, reduced to what a caller can tell apart: no const, no __restrict__, no aliases.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

struct Type {
    bool operator==(const Type&) const = default;

    std::string base;
    int pointers = 0;
};

struct NumberType {
    bool operator==(const NumberType&) const = default;

    std::size_t size;
    bool isFloat;
    bool isSigned;
};

struct Parameter {
    Type type;
    std::string name;
};

struct Signature {
    std::string text;
    std::string name;
    bool isKernel = false;
    Type result;
    std::vector<Parameter> parameters;
};

/// What the compiler's name for a function reveals. An extern "C" name reveals no parameters.
struct Symbol {
    std::string mangled;
    std::string readable;
    std::string name;
    std::optional<std::vector<Type>> parameters;
};

/// Parses a manifest's declaration. Throws std::invalid_argument.
Signature parseSignature(std::string_view text);
Symbol parseSymbol(const std::string& mangled);

/// A name without its namespaces and template arguments.
std::string bareName(std::string name);

/// Nothing for void or a struct.
std::optional<NumberType> numberTypeOf(const std::string& base);

} // namespace warpwise
