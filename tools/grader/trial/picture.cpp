#include "trial/picture.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

namespace trial::detail {
namespace {

using Row = std::vector<std::string>;
using Cell = std::function<std::string(int)>;

constexpr int rowsShown = 3;

struct Span {
    int first;
    int end;
};

/// Starts a little before the focus, to show where right turns into wrong.
Span spanAround(int focus, int length, int wanted) {
    const int first = std::clamp(focus - wanted / 3, 0, std::max(length - wanted, 0));
    return {first, std::min(first + wanted, length)};
}

Row rowOf(const std::string& label, Span span, const Cell& cell) {
    Row row{label};
    for (int i = span.first; i < span.end; ++i) row.push_back(cell(i));
    return row;
}

std::vector<std::string> aligned(const std::vector<Row>& rows) {
    std::size_t labelWidth = 0;
    std::size_t cellWidth = 0;
    for (const Row& row : rows) {
        labelWidth = std::max(labelWidth, row[0].size());
        for (std::size_t i = 1; i < row.size(); ++i) cellWidth = std::max(cellWidth, row[i].size());
    }
    std::vector<std::string> lines;
    for (const Row& row : rows) {
        std::string line = fmt::format("{:<{}}", row[0], labelWidth);
        for (std::size_t i = 1; i < row.size(); ++i) line += fmt::format("  {:>{}}", row[i], cellWidth);
        lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
    }
    return lines;
}

bool holdsInput(const Storage& storage) {
    return storage.role == Role::input || storage.role == Role::inout;
}

class Table {
public:
    explicit Table(const Comparison& comparison)
        : comparison_(comparison),
          shape_(comparison.buffer.shape),
          columns_(spanAround(comparison.wrong.front() % shape_.width, shape_.width,
                              comparison.buffer.type.isFloat ? 6 : 8)),
          lines_(spanAround(comparison.wrong.front() / shape_.width, shape_.height, rowsShown)) {
        rows_.push_back(rowOf(shape_.hasRows ? "x" : "index", columns_, [](int x) { return std::to_string(x); }));
    }

    void add(const std::string& label, const Cell& cell, bool marksWrongCells = false) {
        for (int y = lines_.first; y < lines_.end; ++y) {
            const int start = y * shape_.width;
            const std::string title = shape_.hasRows ? fmt::format("{}, y = {}", label, y) : label;
            rows_.push_back(rowOf(title, columns_, [&](int x) { return cell(start + x); }));
            if (!marksWrongCells) continue;
            const Row marks = rowOf("", columns_, [&](int x) {
                return std::string(comparison_.isWrong(start + x) ? cell(start + x).size() : 0, '^');
            });
            if (std::ranges::any_of(marks, [](const std::string& mark) { return !mark.empty(); }))
                rows_.push_back(marks);
        }
    }

    std::vector<std::string> lines() const { return aligned(rows_); }

private:
    const Comparison& comparison_;
    Shape shape_;
    Span columns_;
    Span lines_;
    std::vector<Row> rows_;
};

} // namespace

std::vector<std::string> pictureOf(const Comparison& comparison,
                                   const std::vector<std::shared_ptr<Storage>>& arguments) {
    const Storage& buffer = comparison.buffer;
    Table table(comparison);
    std::vector<std::shared_ptr<Storage>> otherShapes;
    for (const std::shared_ptr<Storage>& argument : arguments) {
        if (!holdsInput(*argument)) continue;
        if (argument->shape.width != buffer.shape.width || argument->shape.height != buffer.shape.height) {
            otherShapes.push_back(argument);
        } else if (argument.get() != &buffer || buffer.role == Role::inout) {
            table.add(argument->name + (argument->role == Role::inout ? " before" : ""),
                      [&](int i) { return show(argument->valueBefore(i)); });
        }
    }
    table.add("expected " + buffer.name, [&](int i) { return show(comparison.wanted[i]); });
    table.add("your " + buffer.name, [&](int i) { return comparison.shownGot(i); }, true);

    std::vector<std::string> lines = pictureOfInputs(otherShapes);
    for (const std::string& line : table.lines()) lines.push_back(line);
    return lines;
}

std::vector<std::string> pictureOfInputs(const std::vector<std::shared_ptr<Storage>>& arguments) {
    constexpr int valuesShown = 8;
    std::vector<std::string> lines;
    for (const std::shared_ptr<Storage>& argument : arguments) {
        if (!holdsInput(*argument)) continue;
        const int size = argument->shape.size();
        std::string line = argument->name + " =";
        for (int i = 0; i < std::min(size, valuesShown); ++i) line += " " + show(argument->valueBefore(i));
        lines.push_back(size > valuesShown ? fmt::format("{} ... ({} elements)", line, size) : line);
    }
    return lines;
}

} // namespace trial::detail
