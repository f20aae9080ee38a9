#include "classroom/spelling.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include "base/text.h"

namespace warpwise {
namespace {

void require(UErrorCode status, const std::string& work) {
    if (U_FAILURE(status) != 0) throw std::runtime_error("ICU could not " + work + ": " + u_errorName(status));
}

std::int32_t lengthOf(const auto& text) {
    return static_cast<std::int32_t>(text.size());
}

bool isAscii(std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

/// In lower case and without accents, with a space for all that is no part of a word. Scripts whose marks are vowels
/// keep them, and a letter comes out the same whether it came whole or in parts, as macOS writes it.
std::string transliterated(std::string_view text) {
    static const thread_local std::unique_ptr<UTransliterator, void (*)(UTransliterator*)> folder = [] {
        constexpr const char16_t* rules = uR"(::NFD; [\u0300-\u036F] > ; [^[:L:][:M:][:Nd:]] > ' '; ::Lower; ::Null;
                                              \u03C2 > \u03C3; ::Latin-ASCII;)";
        UErrorCode status = U_ZERO_ERROR;
        UTransliterator* opened = utrans_openU(u"fold", -1, UTRANS_FORWARD, rules, -1, nullptr, &status);
        require(status, "load its rules for folding");
        return std::unique_ptr<UTransliterator, void (*)(UTransliterator*)>(opened, utrans_close);
    }();
    std::u16string letters(4 * text.size() + 4, 0);
    std::int32_t length = 0;
    UErrorCode status = U_ZERO_ERROR;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): lengthOf gives its size.
    u_strFromUTF8WithSub(letters.data(), lengthOf(letters), &length, text.data(), lengthOf(text), ' ', nullptr,
                         &status);
    std::int32_t end = length;
    utrans_transUChars(folder.get(), letters.data(), &length, lengthOf(letters), 0, &end, &status);
    require(status, "fold a name");
    return decoded({reinterpret_cast<const char*>(letters.data()), length * sizeof(char16_t)}, "UTF16_PlatformEndian");
}

} // namespace

std::string decoded(std::string_view bytes, const char* encoding) {
    if (bytes.empty()) return "";
    std::string text(3 * bytes.size() + 1, '\0');
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size =
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): lengthOf gives its size.
        ucnv_convert("UTF-8", encoding, text.data(), lengthOf(text), bytes.data(), lengthOf(bytes), &status);
    require(status, std::string("decode ") + encoding);
    text.resize(size);
    return text;
}

std::string asUtf8(std::string_view bytes, const char* fallback) {
    return isAscii(bytes) || decoded(bytes, "UTF-8") == bytes ? std::string(bytes) : decoded(bytes, fallback);
}

std::string asciiLower(std::string text) {
    for (char& c : text) {
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    }
    return text;
}

bool isDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::vector<std::string> foldedWords(std::string_view text) {
    // Most text is ASCII, for which ICU's rules are needlessly slow.
    std::string plain = isAscii(text) ? asciiLower(std::string(text)) : transliterated(text);
    const auto isPunctuation = [](char c) { return (c & 0x80) == 0 && u_isalnum(c) == 0; };
    std::ranges::replace_if(plain, isPunctuation, ' ');
    std::vector<std::string> words = split(plain, ' ');
    std::erase(words, "");
    return words;
}

std::string folded(std::string_view text) {
    return join(foldedWords(text), "");
}

std::string shortened(const std::string& text, std::size_t most) {
    if (text.size() <= most) return text;
    const auto letterStart = [&](std::size_t at) {
        while (at > 0 && (text[at] & 0xC0) == 0x80) --at;
        return at;
    };
    return text.substr(0, letterStart(most / 2)) + "..." + text.substr(letterStart(text.size() - most / 2));
}

std::string listed(const std::vector<std::string>& names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 20);
    const std::string rest = shown < names.size() ? " and " + std::to_string(names.size() - shown) + " more" : "";
    return join({names.begin(), names.begin() + shown}, ", ") + rest;
}

} // namespace warpwise
