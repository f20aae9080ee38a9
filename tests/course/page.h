// The parts of a Markdown page that can drift: quotations and links. docs/authoring.md describes the markers.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/expected_output.h"
#include "grader/report.h"

namespace warpwise::testing {

struct Quotation {
    int line = 0;
    std::string marker;               ///< "quote", "output", "report" or "costs".
    std::string subject;              ///< What follows its colon.
    std::vector<std::string> lines{}; ///< Of the code block, or the table of costs, that follows the marker.
};

struct Link {
    int line = 0;
    std::string target;
};

struct Page {
    explicit Page(std::string_view markdown);

    std::vector<Quotation> quotations;
    std::vector<Link> links;          ///< Relative ones only.
    std::vector<std::string> anchors; ///< Of the headings, as a git host makes them.
};

/// The first quoted line that is not in the original at its place, or nothing if the quotation is faithful.
std::optional<std::string> misquotedLine(const std::vector<std::string>& quoted, std::string_view original);
std::optional<std::string> misquotedLine(const std::vector<std::string>& quoted, const ExpectedOutput& original);

/// The first row of a table of costs whose figures are no launch's totals.
std::optional<std::string> miscountedRow(const Quotation& table, const std::vector<Launch>& launches);

} // namespace warpwise::testing
