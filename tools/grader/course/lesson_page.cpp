#include "grader/course/lesson_page.h"

#include <algorithm>
#include <cctype>

#include "grader/course/markdown.h"

namespace warpwise {
namespace {

using Lines = std::vector<MarkdownLine>;

std::string pageAt(const fs::path& file) {
    return fs::exists(file) ? readFile(file) : "";
}

std::string between(const std::string& text, std::string_view opening, std::string_view closing) {
    const std::size_t at = text.find(opening);
    if (at == std::string::npos) return "";
    const std::size_t start = at + opening.size();
    return text.substr(start, text.find(closing, start) - start);
}

struct Details {
    std::string summary;
    std::string body;
};

/// Reads the <details> block that opens on lines[at], and leaves `at` on its last line.
Details readDetails(const Lines& lines, std::size_t& at) {
    std::string block;
    for (; at < lines.size(); ++at) {
        block += lines[at].text + "\n";
        if (lines[at].kind == MarkdownLine::Kind::text && contains(lines[at].text, "</details>")) break;
    }
    block = block.substr(0, block.rfind("</details>"));
    constexpr std::string_view summaryEnd = "</summary>";
    const std::size_t end = block.find(summaryEnd);
    if (end == std::string::npos) return {};
    return {trim(between(block, "<summary>", summaryEnd)), trim(block.substr(end + summaryEnd.size()))};
}

std::vector<Hint> hintsIn(const Lines& lines) {
    std::vector<Hint> hints;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!lines[i].opensWith("<details>")) continue;
        const Details details = readDetails(lines, i);
        if (!details.summary.starts_with("Hint ")) continue;
        hints.push_back({trim(plainText(details.summary)), plainText(details.body)});
    }
    return hints;
}

/// The length of "**2.** " at the start of the line; 0 if it starts no question.
std::size_t questionMarkLength(const MarkdownLine& line) {
    if (line.kind != MarkdownLine::Kind::text || !line.text.starts_with("**")) return 0;
    constexpr std::string_view closing = ".** ";
    const std::size_t end = line.text.find_first_not_of("0123456789", 2);
    const bool isNumbered = end != std::string::npos && end > 2 && line.text.substr(end).starts_with(closing);
    return isNumbered ? end + closing.size() : 0;
}

std::vector<std::string> acceptedRepliesIn(const std::string& answer) {
    constexpr std::string_view marker = "<!-- answer:";
    if (!answer.starts_with(marker)) return {};
    std::vector<std::string> replies;
    for (const std::string& reply : split(between(answer, marker, "-->"), '|')) {
        if (!trim(reply).empty()) replies.push_back(trim(reply));
    }
    return replies;
}

std::vector<Question> questionsIn(const Lines& lines) {
    std::vector<Question> questions;
    bool awaitsAnswer = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (const std::size_t mark = questionMarkLength(lines[i]); mark > 0) {
            questions.push_back({lines[i].text.substr(mark) + "\n"});
            awaitsAnswer = true;
        } else if (awaitsAnswer && lines[i].opensWith("<details>")) {
            const Details details = readDetails(lines, i);
            if (details.summary != "Answer") continue;
            questions.back().answer = plainText(details.body);
            questions.back().acceptedReplies = acceptedRepliesIn(details.body);
            awaitsAnswer = false;
        } else if (awaitsAnswer) {
            questions.back().text += lines[i].text + "\n";
        }
    }
    for (Question& question : questions) question.text = plainText(question.text);
    return questions;
}

std::string withoutCaseOrSpacing(std::string_view text) {
    std::string bare;
    for (const unsigned char c : text) {
        if (std::isspace(c) == 0) bare += static_cast<char>(std::tolower(c));
    }
    return bare;
}

} // namespace

bool Question::accepts(std::string_view reply) const {
    return std::ranges::count(acceptedReplies, withoutCaseOrSpacing(reply), withoutCaseOrSpacing) > 0;
}

LessonPage::LessonPage(std::string_view markdown)
    : hints(hintsIn(markdownLines(markdown))),
      questions(questionsIn(markdownLines(sectionOf(markdown, "Self-test")))) {}

LessonPage LessonPage::of(const Unit& unit) {
    return LessonPage(pageAt(unit.lessonFolder() / "README.md"));
}

std::string explanationOf(const Unit& unit) {
    return plainText(pageAt(unit.solutionFolder() / "README.md"));
}

std::string explanationOfFinding(const fs::path& root, const std::string& kind) {
    const std::string page = pageAt(root / "docs/findings.md");
    if (const std::string section = sectionOf(page, kind); !section.empty()) return plainText(section);
    // The grader's own kinds share a table: the kind, its meaning, an example and the fix.
    const std::vector<std::string> row = tableRowOf(page, kind);
    return row.size() < 2 ? "" : plainText(row[1] + " " + row.back());
}

} // namespace warpwise
