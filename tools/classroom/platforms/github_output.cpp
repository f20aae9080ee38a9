#include "classroom/platforms/github_output.h"

#include <fmt/format.h>

#include "classroom/grading/marking.h"
#include "classroom/results/markup.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

/// The runner finds commands of the older form, ##[name], anywhere in a line.
std::string defused(std::string_view line) {
    return replaceAll(printable(line), "##[", "## [");
}

std::string commandData(std::string_view text) {
    std::vector<std::string> lines = linesOf(text);
    for (std::string& line : lines) line = replaceAll(defused(line), "%", "%25");
    return join(lines, "%0A");
}

std::string commandProperty(std::string_view text) {
    return replaceAll(replaceAll(commandData(text), ":", "%3A"), ",", "%2C");
}

std::string pointsText(const ScorecardRow& row) {
    return row.points ? markText(*row.points) + " of " + markText(row.exercise.points) : "not graded";
}

/// On one line, where nothing in it can end the HTML block and be read as Markdown.
std::string preformatted(std::string_view text, std::size_t mostBytes) {
    std::string block;
    for (const std::string& line : linesOf(text)) {
        const std::string escaped = escapedForMarkup(line) + "&#10;";
        if (block.size() + escaped.size() > mostBytes) {
            block += "(The log has the rest.)";
            break;
        }
        block += escaped;
    }
    return "<pre>" + block + "</pre>\n\n";
}

std::string junitCase(const Scorecard& card, const ScorecardRow& row) {
    std::string xml =
        fmt::format(R"(    <testcase name="{}" classname="{}" time="{:.3f}")",
                    escapedForMarkup(row.exercise.unit.label()), escapedForMarkup(card.assignment), row.seconds);
    if (!row.file.empty()) xml += fmt::format(R"( file="{}")", escapedForMarkup(row.file));
    if (row.line > 0) xml += fmt::format(R"( line="{}")", row.line);
    xml += fmt::format(">\n      <properties><property name=\"points\" value=\"{}\"/></properties>\n", pointsText(row));
    if (!row.hasPassed) {
        xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", row.points ? "failure" : "error",
                           escapedForMarkup(row.headline), escapedForMarkup(row.text()));
    }
    return xml + "    </testcase>\n";
}

} // namespace

std::string inertLog(std::string_view text) {
    std::string log;
    // Spaces would not do: the runner skips them before it looks for "::".
    for (const std::string& line : linesOf(text)) log += trimEnd("| " + defused(line)) + "\n";
    return log;
}

std::string logOf(const Scorecard& card) {
    std::string text;
    for (const ScorecardRow& row : card.rows) {
        text += row.feedback.empty() ? row.exercise.unit.label() + ": " + row.text() + "\n" : row.feedback + "\n";
    }
    for (const std::string& notice : card.notices) text += notice + "\n";
    if (!card.fault.empty()) text += card.fault + "\n";
    if (card.confinement) text += "Confinement: " + nameOf(*card.confinement) + "\n";
    return inertLog(text + card.totalText());
}

std::string annotationsFor(const Scorecard& card) {
    std::string commands;
    for (const ScorecardRow& row : card.rows) {
        if (row.hasPassed) continue;
        commands += "::error ";
        if (!row.file.empty()) commands += "file=" + commandProperty(row.file) + ",";
        if (!row.file.empty() && row.line > 0) commands += fmt::format("line={},", row.line);
        commands += fmt::format("title={}::{}\n", commandProperty(row.exercise.unit.label() + ": " + pointsText(row)),
                                commandData(row.headline));
    }
    return commands;
}

std::string markdownSummary(const Scorecard& card) {
    constexpr std::size_t mostBytes = 100000;
    const std::size_t bytesEach = mostBytes / (card.rows.size() + 1);
    std::string page = fmt::format("<h2>{}</h2>\n\n{}\n\n", escapedForMarkup(card.assignment), card.totalText());
    for (const ScorecardRow& row : card.rows) {
        page += fmt::format("<h3>{}: {}</h3>\n\n", escapedForMarkup(row.exercise.unit.label()), pointsText(row));
        if (!row.hasPassed) page += preformatted(row.text(), bytesEach);
    }
    if (!card.notices.empty()) page += preformatted(join(card.notices, "\n"), bytesEach);
    return page;
}

std::string junitXml(const Scorecard& card) {
    int failures = 0;
    int errors = 0;
    double seconds = 0;
    std::string cases;
    for (const ScorecardRow& row : card.rows) {
        if (!row.hasPassed) ++(row.points ? failures : errors);
        seconds += row.seconds;
        cases += junitCase(card, row);
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="0" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                       escapedForMarkup(card.assignment), card.rows.size(), failures, errors, seconds, cases);
}

} // namespace warpwise
