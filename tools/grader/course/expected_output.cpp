#include "grader/course/expected_output.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <functional>
#include <set>
#include <stdexcept>

#include "base/text.h"

namespace warpwise {
namespace {

using Piece = ExpectedOutput::Piece;

struct Number {
    double value;
    std::size_t length;
};

bool isDigit(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

/// The finite decimal number at the start of the text. A full stop that ends a sentence is not part of it.
std::optional<Number> leadingNumber(std::string_view text) {
    if (!isDigit(text, text.starts_with('-') ? 1 : 0)) return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{}) return std::nullopt;
    return Number{value, static_cast<std::size_t>(end - text.data()) - (end[-1] == '.' ? 1 : 0)};
}

std::vector<std::string> significantLines(std::string_view text) {
    std::vector<std::string> lines = linesOf(text);
    for (std::string& line : lines) line = trimEnd(line);
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
}

Piece fieldOf(const std::string& name) {
    if (name == "number") return {Piece::Kind::number};
    if (name == "text") return {Piece::Kind::text};
    if (contains(name, "|")) return {Piece::Kind::choice, split(name, '|')};
    throw std::invalid_argument("{{" + name + "}} is no field here; use {{number}}, {{text}} or {{this|that}}");
}

std::vector<Piece> piecesOf(std::string_view text, bool hasTolerance) {
    std::vector<Piece> pieces;
    const auto addText = [&](std::string_view plain) {
        if (pieces.empty() || pieces.back().choices.size() != 1) pieces.push_back({Piece::Kind::choice, {""}});
        pieces.back().choices[0] += plain;
    };
    while (!text.empty()) {
        std::size_t length = 1;
        if (text.starts_with("{{")) {
            length = text.find("}}");
            if (length == std::string_view::npos) throw std::invalid_argument("a {{ is never closed");
            pieces.push_back(fieldOf(std::string(text.substr(2, length - 2))));
            length += 2;
        } else if (const auto number = hasTolerance ? leadingNumber(text) : std::nullopt) {
            length = number->length;
            if (contains(text.substr(0, length), ".")) {
                pieces.push_back({Piece::Kind::closeNumber, {}, number->value});
            } else {
                addText(text.substr(0, length));
            }
        } else {
            addText(text.substr(0, 1));
        }
        text.remove_prefix(length);
    }
    return pieces;
}

/// Every position at which the piece can end, given those at which it can start.
std::set<std::size_t> endsOf(const Piece& piece, std::string_view text, const std::set<std::size_t>& starts,
                             double tolerance) {
    std::set<std::size_t> ends;
    for (const std::size_t start : starts) {
        const std::string_view rest = text.substr(start);
        if (piece.kind == Piece::Kind::text) {
            for (std::size_t end = start; end <= text.size(); ++end) ends.insert(ends.end(), end);
            break;
        }
        if (piece.kind == Piece::Kind::choice) {
            for (const std::string& choice : piece.choices) {
                if (rest.starts_with(choice)) ends.insert(start + choice.size());
            }
            continue;
        }
        if (start > 0 && isDigit(text, start - 1)) continue;
        const auto number = leadingNumber(rest);
        if (number && (piece.kind == Piece::Kind::number ||
                       std::abs(number->value - piece.value) <= tolerance * (1 + std::abs(piece.value)))) {
            ends.insert(start + number->length);
        }
    }
    return ends;
}

/// A line without its looks.
struct Gist {
    std::string letters;
    std::vector<double> numbers; ///< NaN stands for any.
    std::vector<double> values;  ///< The numbers, but for subscripts such as the 3 of c[3].
};

Gist gistOf(std::string_view text) {
    constexpr std::string_view anyNumber = "{{number}}";
    Gist gist;
    bool isSubscript = false;
    while (!text.empty()) {
        const auto number = text.starts_with(anyNumber) ? Number{NAN, anyNumber.size()} : leadingNumber(text);
        const auto first = static_cast<unsigned char>(text[0]);
        if (number) gist.numbers.push_back(number->value);
        if (number && !isSubscript) gist.values.push_back(number->value);
        isSubscript = first == '[';
        if (!number && std::isalpha(first) != 0) gist.letters += static_cast<char>(std::tolower(first));
        text.remove_prefix(number ? number->length : 1);
    }
    return gist;
}

} // namespace

ExpectedOutput::ExpectedOutput(std::string_view text, std::optional<double> tolerance) : tolerance_(tolerance) {
    bool anyOrder = false;
    std::size_t number = 0;
    for (const std::string& line : significantLines(text)) {
        ++number;
        if (line == (anyOrder ? "{{end}}" : "{{any order}}")) {
            anyOrder = !anyOrder;
            if (anyOrder) groups_.emplace_back();
            continue;
        }
        if (!anyOrder) groups_.emplace_back();
        try {
            groups_.back().push_back({number, line, piecesOf(line, tolerance.has_value())});
        } catch (const std::invalid_argument& problem) {
            throw std::invalid_argument("line " + std::to_string(number) + ": " + problem.what());
        }
    }
    if (anyOrder) throw std::invalid_argument("{{any order}} has no {{end}}");
}

bool ExpectedOutput::matches(const Line& line, const std::string& text) const {
    if (line.pieces.size() == 1 && line.pieces[0].choices.size() == 1) return text == line.text;
    std::set<std::size_t> positions{0};
    for (const Piece& piece : line.pieces) positions = endsOf(piece, text, positions, tolerance_.value_or(0));
    return positions.contains(text.size());
}

std::optional<Difference> ExpectedOutput::compare(std::string_view output) const {
    const std::vector<std::string> lines = significantLines(output);
    std::size_t next = 0;
    for (const Group& group : groups_) {
        if (auto difference = compareGroup(group, lines, next)) return difference;
        next += group.size();
    }
    if (next < lines.size()) return Difference{next + 1, std::nullopt, lines[next]};
    return std::nullopt;
}

std::optional<Difference> ExpectedOutput::compareGroup(const Group& group, const std::vector<std::string>& output,
                                                       std::size_t start) const {
    // A bipartite matching, since a line with a field must not take the only line that another one fits.
    const std::size_t count = std::min(group.size(), output.size() - start);
    std::vector<const Line*> owners(count);
    std::vector<bool> tried;
    const std::function<bool(const Line&)> place = [&](const Line& line) {
        for (const bool displace : {false, true}) {
            for (std::size_t i = 0; i < count; ++i) {
                if ((owners[i] != nullptr) != displace || tried[i] || !matches(line, output[start + i])) continue;
                tried[i] = true;
                if (!displace || place(*owners[i])) {
                    owners[i] = &line;
                    return true;
                }
            }
        }
        return false;
    };

    const Line* missing = nullptr;
    for (const Line& line : group) {
        tried.assign(count, false);
        if (!place(line) && missing == nullptr) missing = &line;
    }
    if (missing == nullptr) return std::nullopt;
    const auto stray = static_cast<std::size_t>(std::ranges::find(owners, nullptr) - owners.begin());
    return Difference{start + stray + 1, missing->text,
                      stray < count ? std::optional(output[start + stray]) : std::nullopt};
}

bool ExpectedOutput::resembles(const Line& line, const std::string& text, bool anyWords) const {
    if (matches(line, text)) return true;
    const Gist wanted = gistOf(line.text);
    const Gist got = gistOf(text);
    const auto isClose = [&](double a, double b) {
        const double slack = a == std::floor(a) && b == std::floor(b) ? 0 : tolerance_.value_or(0) * (1 + std::abs(a));
        return std::isnan(a) || std::abs(a - b) <= slack;
    };
    const auto endsWith = [&](const std::vector<double>& numbers) {
        return numbers.size() <= got.numbers.size() &&
               std::equal(numbers.rbegin(), numbers.rend(), got.numbers.rbegin(), isClose);
    };
    const auto has = [&](const std::vector<double>& numbers) {
        return numbers.size() == got.numbers.size() && endsWith(numbers);
    };
    if (wanted.letters == got.letters) return has(wanted.numbers);
    if (!anyWords) return false;
    // Debugging output without a line end lands before the result.
    if (!wanted.letters.empty() && got.letters.ends_with(wanted.letters) && endsWith(wanted.numbers)) return true;
    return !wanted.values.empty() && (has(wanted.numbers) || has(wanted.values));
}

bool ExpectedOutput::hasValuesOf(std::string_view output, bool anyWords) const {
    std::set<std::string> wordings;
    for (const Group& group : groups_) {
        for (const Line& line : group) wordings.insert(gistOf(line.text).letters);
    }
    wordings.erase("");
    auto next = groups_.begin();
    Group awaited;
    for (const std::string& text : significantLines(output)) {
        while (awaited.empty() && next != groups_.end()) awaited = *next++;
        const auto line =
            std::ranges::find_if(awaited, [&](const Line& one) { return resembles(one, text, anyWords); });
        if (line != awaited.end()) {
            awaited.erase(line);
        } else if (wordings.contains(gistOf(text).letters)) {
            return false; // It is a result, and is wrong, repeated or out of turn.
        }
    }
    return awaited.empty() && next == groups_.end();
}

const ExpectedOutput::Line* ExpectedOutput::find(std::size_t number) const {
    for (const Group& group : groups_) {
        const auto found = std::ranges::find(group, number, &Line::number);
        if (found != group.end()) return &*found;
    }
    return nullptr;
}

std::optional<std::string> ExpectedOutput::line(std::size_t number) const {
    const Line* found = find(number);
    return found == nullptr ? std::nullopt : std::optional(found->text);
}

bool ExpectedOutput::appearsIn(std::string_view output, std::size_t number) const {
    const Line* line = find(number);
    return line != nullptr &&
           std::ranges::any_of(significantLines(output), [&](const std::string& text) { return matches(*line, text); });
}

} // namespace warpwise
