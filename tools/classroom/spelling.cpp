#include "classroom/spelling.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstring>
#include <cwctype>

#include "course/text.h"

namespace warpwise {
namespace {

constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

/// What iconv cannot convert is skipped byte by byte, with `standIn` in its place.
std::string converted(std::string_view bytes, const char* from, const char* to, std::string_view standIn) {
    std::string text;
    iconv_t converter = iconv_open(to, from);
    if (converter == reinterpret_cast<iconv_t>(-1)) {
        // A slim system may lack the code page. Its ASCII half is still good.
        for (const char c : bytes) text += (c & 0x80) == 0 ? std::string_view(&c, 1) : standIn;
        return text;
    }
    char* in = const_cast<char*>(bytes.data());
    std::size_t inLeft = bytes.size();
    while (inLeft > 0) {
        char buffer[4096];
        char* out = buffer;
        std::size_t outLeft = sizeof buffer;
        const bool isStuck = iconv(converter, &in, &inLeft, &out, &outLeft) == std::size_t(-1) && errno != E2BIG;
        text.append(buffer, out);
        if (!isStuck) continue;
        text += standIn;
        const std::size_t unit = std::min<std::size_t>(std::string_view(from).starts_with("UTF-16") ? 2 : 1, inLeft);
        in += unit;
        inLeft -= unit;
    }
    iconv_close(converter);
    return text;
}

std::wstring wide(std::string_view text) {
    const std::string bytes = converted(text, "UTF-8", "WCHAR_T", "");
    std::wstring letters(bytes.size() / sizeof(wchar_t), 0);
    std::memcpy(letters.data(), bytes.data(), letters.size() * sizeof(wchar_t));
    return letters;
}

std::string narrow(std::wstring_view letters, const char* encoding = "UTF-8") {
    return converted({reinterpret_cast<const char*>(letters.data()), letters.size() * sizeof(wchar_t)}, "WCHAR_T",
                     encoding, "");
}

bool isAscii(std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

/// While it lives, this thread's C library knows the case and the plain form of every letter.
class UnicodeLocale {
public:
    UnicodeLocale() {
        static locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(unicode);
    }
    UnicodeLocale(const UnicodeLocale&) = delete;
    UnicodeLocale& operator=(const UnicodeLocale&) = delete;
    ~UnicodeLocale() { uselocale(previous_); }

private:
    locale_t previous_;
};

bool isCombiningAccent(wchar_t letter) {
    return letter >= 0x300 && letter <= 0x36F;
}

/// The same for a letter, whether it came whole or in parts, as macOS writes it.
std::string plainForm(wchar_t letter) {
    if (letter < 0x80) return {static_cast<char>(letter)};
    if (letter < 0x250 || (letter >= 0x1E00 && letter <= 0x1EFF)) {
        const std::string plain = narrow({&letter, 1}, "ASCII//TRANSLIT");
        if (!plain.empty() && plain != "?") return asciiLower(plain);
    }
    if (letter >= 0xAC00 && letter <= 0xD7A3) { // A Hangul syllable is two or three letters, by Unicode's formula.
        const int syllable = letter - 0xAC00;
        std::wstring parts{wchar_t(0x1100 + syllable / 588), wchar_t(0x1161 + syllable % 588 / 28)};
        if (syllable % 28 != 0) parts += wchar_t(0x11A7 + syllable % 28);
        return narrow(parts);
    }
    constexpr std::wstring_view accented = L"йёїўάέήίόύώϊϋς";
    constexpr std::wstring_view bare = L"иеіуαεηιουωιυσ";
    const std::size_t place = accented.find(letter);
    return narrow({place == std::wstring_view::npos ? &letter : &bare[place], 1});
}

} // namespace

std::string decoded(std::string_view bytes, const char* encoding) {
    return converted(bytes, encoding, "UTF-8", replacementCharacter);
}

std::string asUtf8(std::string_view bytes, const char* fallback) {
    if (isAscii(bytes)) return std::string(bytes);
    const std::wstring letters = wide(bytes);
    const bool isUnicode = std::ranges::all_of(letters, [](wchar_t letter) { return letter <= 0x10FFFF; });
    return isUnicode && narrow(letters) == bytes ? std::string(bytes) : decoded(bytes, fallback);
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
    const UnicodeLocale locale;
    std::vector<std::string> words(1);
    for (const wchar_t letter : wide(text)) {
        if (isCombiningAccent(letter)) continue;
        if (std::iswalnum(letter) != 0) {
            words.back() += plainForm(std::towlower(letter));
        } else {
            words.emplace_back();
        }
    }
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
