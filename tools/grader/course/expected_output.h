// What a program should print. docs/authoring.md describes the {{fields}}.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwise {

/// The first place where output departs from what is expected. One side is absent if a line is missing or extra.
struct Difference {
    std::size_t lineNumber = 0; ///< In the output, from 1.
    std::optional<std::string> wanted;
    std::optional<std::string> got;
};

class ExpectedOutput {
public:
    /// Throws std::invalid_argument for a malformed field.
    ExpectedOutput(std::string_view text, std::optional<double> tolerance);

    std::optional<Difference> compare(std::string_view output) const;

    /// Whether the output differs at most in its looks: in lines that are added, and in case, spacing and punctuation.
    /// With `anyWords`, a line that has the right numbers may also be worded in any way.
    bool hasValuesOf(std::string_view output, bool anyWords) const;

    /// The line with this number in the expected text, or nothing if it is a marker or out of range.
    std::optional<std::string> line(std::size_t number) const;

    /// Whether any line of the output matches the expected line with this number.
    bool appearsIn(std::string_view output, std::size_t number) const;

    struct Piece {
        enum class Kind { choice, number, closeNumber, text };

        Kind kind;
        std::vector<std::string> choices{}; ///< Plain text is a choice of one.
        double value = 0;
    };

    struct Line {
        std::size_t number;
        std::string text;
        std::vector<Piece> pieces;
    };

    /// Lines that may come in any order. Most groups have one.
    using Group = std::vector<Line>;

    const std::vector<Group>& groups() const { return groups_; }
    bool matches(const Line& line, const std::string& text) const;

private:
    bool resembles(const Line& line, const std::string& text, bool anyWords) const;
    const Line* find(std::size_t number) const;
    std::optional<Difference> compareGroup(const Group& group, const std::vector<std::string>& output,
                                           std::size_t start) const;

    std::vector<Group> groups_;
    std::optional<double> tolerance_;
};

} // namespace warpwise
