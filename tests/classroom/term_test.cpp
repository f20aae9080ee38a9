// The parts of a mark, and a term's routine: extensions, slip days, the rubric, the leaderboard and packed feedback.
#include <fmt/format.h>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>
#include "classroom/assignment/zip_writer.h"
#include "classroom/class_fixture.h"
#include "classroom/download/entry.h"
#include "classroom/grading/marking.h"
#include "classroom/platforms/platform_json.h"

namespace warpwise::testing {
namespace {

const std::string rubricLab = R"(format = 1
[[exercises]]
exercise = "08"
points = 10
rubric = [{ name = "Style", points = 2 }, { name = "Report", points = 1 }]
)";

std::string withSlipDays(const std::string& due, const std::string& more = "") {
    return fmt::format(
        "format = 1\ndue = \"{}\"\n[late]\npercent_per_day = 10\nslip_days = 3\n{}\n[[exercises]]\nexercise = \"08\"\n",
        due, more);
}

/// Each as "student,time".
void sendAt(Class& course, const std::vector<std::string>& rows) {
    for (const std::string& row : rows) course.send(split(row, ',')[0] + "/scale_add.cu", "right");
    course.request.times = course.folder.write("times.csv", "Username,Submitted\n" + join(rows, "\n") + "\n");
}

std::map<std::string, std::string> filesInZip(const fs::path& zip) {
    std::map<std::string, std::string> files;
    const std::function<void(const Entry&, const std::string&)> visit = [&](const Entry& folder,
                                                                            const std::string& path) {
        for (const Entry& entry : folder.children(100)) {
            if (entry.isFolder()) visit(entry, path + entry.name + "/");
            else files[path + entry.name] = entry.read(1 << 20);
        }
    };
    visit(Entry::top(zip), "");
    return files;
}

TEST_CASE("Hidden trials and speed are parts of the points") {
    const AssignedExercise exercise{
        .unit = {}, .fileName = "", .points = 20, .hidden = 6, .speed = 4, .speedIfGood = 1};
    Earned earned = Earned::everything();
    earned.hidden = {3, 3};
    for (const auto& [cost, points] : std::map<double, double>{{0.5, 20}, {1.1, 20}, {1.2, 17}, {1.5, 17}, {1.6, 16}}) {
        earned.costOverPar = cost;
        CHECK(pointsFor(exercise, earned) == points);
    }
    earned = {{Criterion::method, Criterion::tidy}};
    earned.hidden = {1, 3};
    CHECK(pointsFor(exercise, earned) == 9);
    earned.cases = {1.5, 2};
    CHECK(pointsFor(exercise, earned) == 9.5);
    earned.criteria.erase(Criterion::tidy);
    CHECK(pointsFor(exercise, earned) == 8.75);
    CHECK(contains(creditTable(exercise, earned), "-0.75"));
}

TEST_CASE("Parts that cannot be given are refused, with their line") {
    const Class course;
    const auto [key, complaint] = GENERATE(table<std::string, std::string>({
        {"hidden = 3", "assignment.toml:4: hidden gives points for hidden trials, but there are none"},
        {"speed = 3", "names no par"},
        {"rubric = [{ name = \"a\", points = 11 }]", "come to 11"},
        {"rubric = [{ name = \"a\" }]", "points is missing"},
        {"rubric = [{ name = \"a\", points = 1 }, { name = \"A\", points = 1 }]", "used twice"},
    }));
    course.assign("format = 1\n[[exercises]]\nexercise = \"08\"\n" + key);
    CHECK_THROWS_WITH(findAssignment(installation(), "lab"), Catch::Matchers::ContainsSubstring(complaint));
}

TEST_CASE("An extension moves one student's due date") {
    Class course;
    sendAt(course, {"ann,2027-01-18 11:00", "bob,2027-01-18 11:00", "cy,2027-01-18 11:00", "di,2027-01-18 11:00"});
    course.correct(
        "[[override]]\nstudent = \"ann\"\nextra_days = 2\n[[override]]\nstudent = \"bob\"\ndue = 2027-01-18\n"
        "[[override]]\nstudent = \"cy\"\ndue = \"Jan 17 2027 9am\"\n");
    CHECK(course.totals() == "ann=9 bob=10 cy=8 di=7");
}

TEST_CASE("Slip days are spent in the order of the due dates") {
    Class course;
    course.assign(withSlipDays("2027-01-15", "last_day = 4"));
    course.folder.write("assignments/later/assignment.toml", withSlipDays("2027-02-15"));
    course.folder.write("assignments/old/assignment.toml", withSlipDays("2026-02-15", "term = \"last\""));
    const auto turnTo = [&](const std::string& name, const std::vector<std::string>& rows) {
        course.request.name = name;
        course.request.out = course.folder / ("out-" + name);
        sendAt(course, rows);
        return course.totals();
    };
    const std::vector<std::string> first = {"ann,2027-01-17 10:00", "bob,2027-01-15 10:00", "cy,2027-01-20 10:00",
                                            "di,2027-01-30 10:00"};
    const std::vector<std::string> second = {"ann,2027-02-18 10:00", "bob,2027-02-18 10:00", "cy,2027-02-15 10:00",
                                             "di,2027-02-18 10:00"};

    CHECK(turnTo("later", second) == "ann=? bob=? cy=10 di=?");
    CHECK(contains(readFile(course.request.out / "attention.txt"), "depend on lab, so grade that first"));
    CHECK(turnTo("lab", first) == "ann=10 bob=10 cy=8 di=0");
    CHECK(turnTo("lab", first) == "ann=10 bob=10 cy=8 di=0");
    CHECK(contains(readFile(course.request.out / "feedback/ann.txt"), "this took 2, and you have 1 left"));
    CHECK(turnTo("later", second) == "ann=8 bob=10 cy=10 di=10");
}

TEST_CASE("An answer waits for its rubric, whose sheet may be saved in any way") {
    const Class course;
    course.assign(rubricLab);
    for (const char* name : {"ann", "bob"}) course.send(std::string(name) + "/scale_add.cu", "right");
    course.send("cy/notes.txt", "Sorry.");
    CHECK(course.totals() == "ann=? bob=? cy=0");
    CHECK(contains(course.result("attention.txt"), "not yet marked for 2 answers"));
    const fs::path sheet = course.folder / "assignments/lab/rubric.csv";
    CHECK(linesOf(readFile(sheet))[0] == "student,08 Style (of 2),08 Report (of 1),comment");

    const std::string text =
        "Marked on Friday;;;\r\n\r\nStudent;08 report;08 STYLE (of 2);Comment\r\nann;1;1,5;Neat\r\nBob;0;;\r\n";
    writeFile(sheet, text);
    CHECK(course.totals() == "ann=9.5 bob=? cy=0");
    CHECK(readFile(sheet) == text);
    CHECK(contains(course.result("feedback/ann.txt"), "1.5 of 2     Style"));
    CHECK(contains(course.result("feedback/ann.txt"), "Neat"));

    writeFile(sheet, "student,08 Style,08 Report\nann,3,1\n");
    CHECK_THROWS_WITH(course.totals(), Catch::Matchers::ContainsSubstring("rubric.csv has \"3\" for ann"));
    writeFile(sheet, "student,08 Style\nann,1\n");
    CHECK_THROWS_WITH(course.totals(), Catch::Matchers::ContainsSubstring("no column \"08 Report"));
}

TEST_CASE("The leaderboard ranks by cost, and names nobody") {
    const Class course;
    course.assign("format = 1\nleaderboard = true\n[[exercises]]\nexercise = \"26\"\nspeed = 4\n");
    const std::string file = findAssignment(installation(), "lab").exercises[0].fileName;
    const std::map<std::string, std::string> costs = {{"annabel", "1.4"}, {"bobby", "0.9"}, {"cyril", "2"}};
    for (const auto& [name, cost] : costs) course.send((fs::path(name) / file).string(), cost);
    const ClassPlan plan(installation(), course.request);
    for (const Task& task : plan.tasks) {
        Record record{Level::landlock, "", Earned::everything(), {}, ""};
        record.earned.costOverPar = std::stod(readFile(task.file));
        writeRecord(plan.recordFile(task.key), record);
    }
    CHECK(course.totals() == "annabel=8 bobby=10 cyril=6");

    const std::vector<StudentMarks> students = writeResults(plan).marks.students;
    const std::string page = course.result("leaderboard.html");
    CHECK(contains(page, "<td>1</td><td>" + students[1].alias + "</td><td>90%"));
    CHECK(contains(page, "<td>2</td><td>" + students[0].alias + "</td><td>140%"));
    CHECK(contains(course.result("feedback/cyril.txt"), students[2].alias));
    for (const auto& [name, cost] : costs) CHECK_FALSE(contains(page, name));

    Scorecard card = Scorecard::of(plan.assignment);
    card.rows[0].costOverPar = 1.234;
    const auto entry = nlohmann::json::parse(gradescopeResults(card, {})).at("leaderboard").at(0);
    CHECK(entry.at("value") == 123.4);
    CHECK(entry.at("order") == "asc");
}

TEST_CASE("Feedback is packed under the names that each platform looks for") {
    const Class course;
    course.assign("format = 1\n[[exercises]]\nexercise = \"08\"\n");
    SECTION("Canvas") {
        course.send("doejane_4021_99317_scale_add.cu", "right");
        course.send("roejim_4022_99320_work.zip", bytesOfZip({{"scale_add.cu", "wrong"}}));
        course.grade();
        const auto files = filesInZip(course.folder / "out/feedback.zip");
        REQUIRE(files.size() == 2);
        CHECK(files.at("doejane_4021_99317_scale_add.cu")
                  .starts_with("// lab: feedback for doejane\n// Total: 10 of 10"));
        const fs::path inner = course.folder.write("inner.zip", files.at("roejim_4022_99320_work.zip"));
        CHECK(filesInZip(inner).at("feedback.txt") == course.result("feedback/roejim_4022.txt"));
    }
    SECTION("Moodle") {
        const std::string folder =
            GENERATE("Jane Doe_123_assignsubmission_file", "Jane Doe_123_assignsubmission_file_");
        course.send(folder + "/scale_add.cu", "right");
        course.grade();
        CHECK(filesInZip(course.folder / "out/feedback.zip").at(folder + "/feedback.txt") ==
              course.result("feedback/Jane Doe_123.txt"));
    }
}

} // namespace
} // namespace warpwise::testing
