#include "simulator/ptx/lexer.h"

#include "simulator/ptx/module.h"

#include <algorithm>
#include <charconv>

namespace warpwise::ptx {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || c == '.';
}

} // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
    advance();
}

Token Lexer::take() {
    if (atEnd()) fail("unexpected end");
    const Token token = next_;
    advance();
    return token;
}

bool Lexer::accept(std::string_view text) {
    if (!at(text)) return false;
    advance();
    return true;
}

void Lexer::expect(std::string_view text) {
    if (!accept(text)) fail("expected " + std::string(text));
}

std::string_view Lexer::takeWord() {
    if (next_.kind != Token::Kind::word) fail("expected a name");
    return take().text;
}

uint64_t Lexer::takeInteger() {
    const bool negative = accept("-");
    std::string_view digits = next_.text;
    if (digits.ends_with('U')) digits.remove_suffix(1);
    int base = 10;
    if (digits.size() > 1 && digits[0] == '0') {
        const char marker = static_cast<char>(digits[1] | 0x20);
        base = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
        digits.remove_prefix(base == 8 ? 1 : 2);
    }
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc() || end != digits.data() + digits.size()) fail("expected an integer");
    advance();
    return negative ? 0 - value : value;
}

std::string_view Lexer::takeBlock() {
    if (!at("{")) fail("expected {");
    const size_t start = cursor_;
    for (int depth = 1; depth > 0;) {
        if (cursor_ >= text_.size()) fail("a block is not closed");
        const char c = text_[cursor_];
        const size_t before = cursor_;
        if (c == '/') skipSpaceAndComments();
        if (c == '"') skipString();
        if (cursor_ != before) continue;
        depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
        cursor_++;
    }
    const std::string_view inside = text_.substr(start, cursor_ - 1 - start);
    advance();
    return inside;
}

void Lexer::skipPast(std::string_view text) {
    while (take().text != text) {
    }
}

void Lexer::fail(std::string_view problem) const {
    throw SyntaxError(std::string(problem) + " near '" + std::string(next_.text.substr(0, 60)) + "'");
}

void Lexer::advance() {
    skipSpaceAndComments();
    const size_t start = cursor_;
    if (start >= text_.size()) {
        next_ = {};
        return;
    }
    const char first = text_[start];
    Token::Kind kind = Token::Kind::punctuation;
    if (first == '"') {
        kind = Token::Kind::string;
        skipString();
    } else if (isWordCharacter(first) || first == '%') {
        kind = isDigit(first) ? Token::Kind::number : Token::Kind::word;
        for (cursor_++; cursor_ < text_.size(); cursor_++) {
            if (first == '.' && text_[cursor_] == '.') break; // ".reg.b32" is two directives
            if (text_.substr(cursor_).starts_with("::")) cursor_++;
            else if (!isWordCharacter(text_[cursor_])) break;
        }
    } else {
        cursor_++;
    }
    next_ = {kind, text_.substr(start, cursor_ - start)};
}

void Lexer::skipSpaceAndComments() {
    while (cursor_ < text_.size()) {
        const std::string_view rest = text_.substr(cursor_);
        if (static_cast<unsigned char>(rest[0]) <= ' ') cursor_++;
        else if (rest.starts_with("//")) cursor_ += std::min(rest.find('\n'), rest.size());
        else if (rest.starts_with("/*")) cursor_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        else return;
    }
}

void Lexer::skipString() {
    for (cursor_++; cursor_ < text_.size() && text_[cursor_] != '"'; cursor_++) {
        if (text_[cursor_] == '\\') cursor_++;
    }
    if (cursor_ >= text_.size()) fail("a string is not closed");
    cursor_++;
}

} // namespace warpwise::ptx
