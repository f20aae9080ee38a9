#include "classroom/saved_text.h"

#include <algorithm>
#include <memory>

#include <unicode/ucsdet.h>

#include "classroom/spelling.h"
#include "course/text.h"

namespace warpwise {

std::string savedText(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<UCharsetDetector, void (*)(UCharsetDetector*)> detector(ucsdet_open(&status), ucsdet_close);
    ucsdet_setText(detector.get(), bytes.data(), static_cast<int32_t>(bytes.size()), &status);
    const UCharsetMatch* match = ucsdet_detect(detector.get(), &status);
    const std::string encoding = match != nullptr ? ucsdet_getName(match, &status) : "";
    // A list of names is too short to tell one code page from another.
    const bool isWide = encoding.starts_with("UTF-16") || encoding.starts_with("UTF-32");
    if (bytes.starts_with("\uFEFF")) bytes.remove_prefix(3);
    std::string text = isWide ? decoded(bytes, encoding.c_str()) : asUtf8(bytes, "CP1252");
    text = replaceAll(replaceAll(std::move(text), "\uFEFF", ""), "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

} // namespace warpwise
