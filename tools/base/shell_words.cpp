#include "base/shell_words.h"

#include <stdexcept>

#include "base/text.h"

namespace warpwise {

std::string asTyped(const std::string& word) {
    const bool isPlain = word.find_first_of(" \t'\"\\$`&|;<>()*?[]#~!{}") == std::string::npos;
    return isPlain ? word : "'" + replaceAll(word, "'", "'\\''") + "'";
}

std::vector<std::string> shellWords(std::string_view text) {
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (quote == 0 && contains(" \t\r\n", {&c, 1})) {
            inWord = false;
            continue;
        }
        if (!inWord) words.emplace_back();
        inWord = true;
        const char next = i + 1 < text.size() ? text[i + 1] : '\0';
        const bool escapes = quote == 0 ? next != 0 : quote == '"' && (next == '"' || next == '\\');
        if (c == '\\' && escapes) {
            words.back() += text[++i];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (quote != 0) throw std::runtime_error("A quotation mark is never closed in: " + std::string(text));
    return words;
}

} // namespace warpwise
