#include "simulator/engine/call_text.h"

#include <algorithm>
#include <cctype>

namespace warpwise::engine {
namespace {

constexpr std::string_view blanks = " \t\r\n";

// Functions that pass the call on under another name.
struct Wrapper {
    std::string_view name, calls;
};
constexpr Wrapper wrappers[] = {{"cudaMallocHost", "cudaHostAlloc"},
                                {"cudaEventCreate", "cudaEventCreateWithFlags"},
                                {"cudaMallocFromPoolAsync", "cudaMallocAsync"},
                                {"cudaOccupancyMax", "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"}};

bool isInName(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view withoutLastBlanks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// The first of `stops` outside any bracket that opens on the way.
size_t findOutsideBrackets(std::string_view text, size_t from, std::string_view stops) {
    int depth = 0;
    for (size_t at = from; at < text.size(); at++) {
        if (depth == 0 && stops.find(text[at]) != std::string_view::npos) return at;
        depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    }
    return std::string_view::npos;
}

bool startsStatement(std::string_view before) {
    before = withoutLastBlanks(before);
    const std::string_view lastLine = before.substr(before.rfind('\n') + 1);
    if (before.empty() || lastLine.starts_with('#')) return !before.empty();
    if (before.ends_with(';') || before.ends_with('{') || before.ends_with('}') || before.ends_with("else"))
        return true;
    if (!before.ends_with(')')) return false;
    for (int depth = 0; !before.empty();) {
        depth += before.back() == ')' ? 1 : before.back() == '(' ? -1 : 0;
        before.remove_suffix(1);
        if (depth == 0) break;
    }
    before = withoutLastBlanks(before);
    return before.ends_with("if") || before.ends_with("for") || before.ends_with("while");
}

} // namespace

bool isAnswerDiscarded(const ir::SourceMap::Text& text, std::string_view function) {
    const auto* wrapped = std::ranges::find(wrappers, function, &Wrapper::calls);
    const bool isWrapped = wrapped != std::end(wrappers) && text.line.find(function) == std::string_view::npos;
    const std::string_view name = isWrapped ? wrapped->name : function;
    bool isCalled = false;
    for (size_t at = text.line.find(name); at != std::string_view::npos; at = text.line.find(name, at + 1)) {
        const auto* end = std::find_if_not(text.line.begin() + at, text.line.end(), isInName);
        const size_t open = text.onwards.find_first_not_of(blanks, end - text.line.begin());
        if (open == std::string_view::npos || text.onwards[open] != '(') continue;
        if (!startsStatement({text.before.data(), text.before.size() + at})) return false;
        isCalled = true;
    }
    return isCalled;
}

bool passesFloatSecond(const ir::SourceMap::Text& text, std::string_view function) {
    const size_t call = text.line.find(function);
    if (call == std::string_view::npos || call != text.line.rfind(function)) return false;
    const size_t first = findOutsideBrackets(text.onwards, text.onwards.find('(', call) + 1, ",");
    if (first == std::string_view::npos) return false;
    const std::string_view argument = text.onwards.substr(first + 1, text.onwards.find(',', first + 1) - first - 1);
    return argument.find('.') != std::string_view::npos &&
           argument.find_first_not_of("0123456789.+-eEfF \t\r\n") == std::string_view::npos;
}

} // namespace warpwise::engine
