// Splits PTX text into tokens, one token ahead.
#pragma once

#include <cstdint>
#include <string_view>

namespace warpwise::ptx {

struct Token {
    enum class Kind : uint8_t { end, word, number, string, punctuation };

    Kind kind = Kind::end;
    std::string_view text; // a word keeps its dots: ".reg", "ld.global.f32", "%tid.x"
};

class Lexer {
public:
    explicit Lexer(std::string_view text);

    const Token& peek() const { return next_; }
    bool at(std::string_view text) const { return next_.text == text; }
    bool atEnd() const { return next_.kind == Token::Kind::end; }
    bool atDirective() const { return next_.kind == Token::Kind::word && next_.text[0] == '.'; }

    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view takeWord();
    uint64_t takeInteger();
    // Skips a block in braces without splitting it, and returns what lies between them.
    std::string_view takeBlock();
    void skipPast(std::string_view text);

    [[noreturn]] void fail(std::string_view problem) const;

private:
    void advance();
    void skipSpaceAndComments();
    void skipString();

    std::string_view text_;
    size_t cursor_ = 0;
    Token next_;
};

} // namespace warpwise::ptx
