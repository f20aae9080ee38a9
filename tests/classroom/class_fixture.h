// A class for the tests of results. The records are written here, so nothing is compiled.
#pragma once

#include <cstdlib>

#include <unicode/ucal.h>

#include "classroom/grading/marking.h"
#include "classroom/results/results.h"
#include "support/workbench.h"

namespace warpwise::testing {

constexpr const char* lab = R"(format = 1
due = "2027-01-15 12:00"
[late]
percent_per_day = 10
[[exercises]]
exercise = "08"
points = 10
)";

/// Sets this computer's zone as ICU sees it, for as long as it lives.
class LocalZone {
public:
    explicit LocalZone(const char16_t* zone) {
        UErrorCode status = U_ZERO_ERROR;
        ucal_setDefaultTimeZone(zone, &status);
    }
    LocalZone(const LocalZone&) = delete;
    LocalZone& operator=(const LocalZone&) = delete;
    ~LocalZone() {
        UErrorCode status = U_ZERO_ERROR;
        ucal_setDefaultTimeZone(u"UTC", &status);
    }
};

/// A class whose answers' text says what the grader found in them.
class Class {
public:
    Class() {
        setenv("WARPWISE_ASSIGNMENTS", (folder / "assignments").c_str(), 1);
        folder.write("assignments/lab/assignment.toml", lab);
    }
    Class(const Class&) = delete;
    Class& operator=(const Class&) = delete;
    ~Class() { unsetenv("WARPWISE_ASSIGNMENTS"); }

    void send(const std::string& path, std::string_view text) const { folder.write("sent/" + path, text); }
    void assign(const std::string& toml) const { folder.write("assignments/lab/assignment.toml", toml); }
    void correct(const std::string& toml) const {
        folder.write("assignments/lab/overrides.toml", "format = 1\n" + toml);
    }
    std::string result(const char* name) const { return replaceAll(readFile(folder / "out" / name), "\r", ""); }

    /// "ann=10 bob=?", with a question mark for "not graded".
    std::string totals() const {
        std::vector<std::string> totals;
        const Results results = grade();
        totals.reserve(results.marks.students.size());
        for (const StudentMarks& student : results.marks.students) {
            totals.push_back(student.student.label + "=" + (student.total ? markText(*student.total) : "?"));
        }
        return join(totals, " ");
    }

    /// The rows of gradebook.csv below its titles.
    std::string upload() const { return result("gradebook.csv").substr(result("gradebook.csv").find('\n') + 1); }

    std::size_t toDo() const { return ClassPlan(installation(), request).toDo().size(); }

    Results grade(Level level = Level::landlock) const {
        const ClassPlan plan(installation(), request);
        for (const Task& task : plan.toDo()) {
            const std::string text = readFile(task.file);
            Record record{level, "", Earned::everything(), {}, "findings\n"};
            if (text == "error") record = {level, "The simulator failed.", {}, {}, "findings\n"};
            if (text == "wrong") record = {level, "", {{Criterion::tidy}}, {"<b>oops", "<i>", "Try <<<1, n>>>."}, ""};
            if (text != "lost") writeRecord(plan.recordFile(task.key), record);
        }
        return writeResults(plan);
    }

    LocalZone zone{u"UTC"};
    Folder folder;
    ClassRequest request{.name = "lab",
                         .submissions = folder / "sent",
                         .out = folder / "out",
                         .levels = {Level::bubblewrap, Level::landlock}};
};

} // namespace warpwise::testing
