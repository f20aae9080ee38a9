// The assignment's file and the overrides: what they mean, what is refused, and that they survive being written.
#include "classroom/assignment/assignment.h"

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/assignment/assignment_text.h"
#include "classroom/assignment/overrides.h"
#include "support/workbench.h"

using namespace warpwise;
using namespace warpwise::testing;
using namespace std::chrono_literals;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr const char* eight = "[[exercises]]\nexercise = \"8\"\n";

Assignment loaded(const Folder& folder, const std::string& text) {
    return loadAssignment(installation(), folder.write("week3/assignment.toml", "format = 1\n" + text));
}

} // namespace

TEST_CASE("An assignment has defaults, and an exercise may have its own credit", "[assign]") {
    const Folder folder;
    const Assignment assignment = loaded(
        folder, std::string(eight) + "[[exercises]]\nexercise = \"09\"\npoints = 7.5\ncredit = { trials = 100 }\n");
    CHECK(assignment.name == "week3");
    CHECK(assignment.totalPoints() == 17.5);
    CHECK(assignment.shareAfter(9) == 1);
    CHECK(assignment.exercises[0].fileName == "scale_add.cu");
    CHECK(assignment.exercises[0].credit.at(Criterion::method) == 60);
    CHECK(assignment.exercises[1].credit.at(Criterion::trials) == 100);
    CHECK(assignment.exercises[1].credit.at(Criterion::compiles) == 0);
}

TEST_CASE("A mistake in an assignment is named, with its line", "[assign]") {
    const std::string one = eight;
    const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
        {"", "exercises is missing"},
        {"due = \"Friday\"\n" + one, ":2: due takes a date"},
        {"due = 01/02/2027\n" + one, ":2: due takes a date, but \"01/02/2027\" could be 2027-01-02 or 2027-02-01"},
        {"time_zone = \"Eastern\"\n" + one, ":2: time_zone takes a zone's name"},
        {"due = \"2027-01-15\n" + one, ":2: "},
        {one + "points = 1,000\n", ":4: points takes a number"},
        {"name = \"../x\"\n" + one, ":2: name takes"},
        {"[credit]\ntrials = 90\n" + one, ":2: credit sums to 90"},
        {"[credit]\ntrials = 40\nmethod = 60\n" + one, ":2: credit takes either"},
        {"[late]\npercent_per_day = 101\n" + one, ":3: percent_per_day must be from 0 to 100"},
        {one + "points = nan\n", ":4: points must be from 0"},
        {one + "pionts = 3\n", ":4: pionts is no key"},
        {one + "course = \"nowhere\"\n", ":4: course names nowhere"},
        {one + "[[exercises]]\nexercise = \"08-vector-add\"\n", ":5: exercise 08 is listed twice"},
        {"[[exercises]]\nexercise = \"\"\n", ":3: exercise names"},
    }));
    const Folder folder;
    CHECK_THROWS_WITH(loaded(folder, text), ContainsSubstring(message));
}

TEST_CASE("A newer assignment is refused", "[assign]") {
    const Folder folder;
    CHECK_THROWS_WITH(loadAssignment(installation(), folder.write("a.toml", "format = 2\nnovel = 1\n")),
                      ContainsSubstring("reads assignments that start with format = 1"));
}

TEST_CASE("An assignment reads back as it was written", "[assign]") {
    std::mt19937 random(5);
    const auto upTo = [&](int most) { return std::uniform_int_distribution(0, most)(random); };
    const Folder folder;
    for (int round = 0; round < 25; ++round) {
        Assignment written = loaded(folder, std::string(eight) + "[[exercises]]\nexercise = \"09\"\n");
        const Moment due{std::chrono::local_seconds(std::chrono::seconds(upTo(2000000000))), upTo(1400) * 1min - 12h};
        written.due = due;
        written.timeZone = "Europe/Paris";
        written.seconds = 1 + upTo(300) / 7.0;
        written.late = {upTo(300) / 3.0, upTo(90) * 1min, upTo(5)};
        written.exercises[1].points = upTo(999) / 7.0;
        const int moved = upTo(10);
        Credit& credit = written.exercises[upTo(1)].credit;
        credit[Criterion::tidy] -= moved;
        credit[Criterion::correct] += moved;

        const Assignment read = loadAssignment(installation(), folder.write("a.toml", studentsFileOf(written)));
        CHECK(read.name == "week3");
        CHECK(read.due.value_or(Moment{}).clock == due.clock);
        CHECK((read.due.value_or(Moment{}).offsetFromUtc == due.offsetFromUtc));
        CHECK(read.timeZone == "Europe/Paris");
        CHECK(read.seconds == written.seconds);
        CHECK(read.late.percentPerDay == written.late.percentPerDay);
        CHECK(read.late.grace == written.late.grace);
        CHECK(read.late.lastDay == written.late.lastDay);
        for (const int i : {0, 1}) {
            CHECK(read.exercises[i].points == written.exercises[i].points);
            CHECK(read.exercises[i].credit == written.exercises[i].credit);
        }
    }
}

TEST_CASE("Overrides are read as an editor on Windows saves them, and mistakes are named", "[assign]") {
    const Folder folder;
    const Assignment assignment = loaded(folder, eight);
    CHECK(loadOverrides(assignment).empty());
    const auto read = [&](const std::string& keys) {
        const std::string text = "\xEF\xBB\xBF"
                                 "format = 1\n[[override]]\nstudent = \"Zoë\"\n" +
                                 keys;
        folder.write("week3/overrides.toml", replaceAll(text, "\n", "\r\n"));
        return loadOverrides(assignment).at(0);
    };
    const Override entry = read("exercise = \"8\"\npoints = 7.5\ndays_late = 0\ncomment = \"Agreed.\"\n");
    CHECK(entry.student == "Zoë");
    CHECK(entry.exercise == "08");
    CHECK(entry.points == 7.5);
    CHECK(entry.daysLate == 0);
    CHECK(entry.comment == "Agreed.");
    CHECK(entry.line == 2);
    CHECK_THROWS_WITH(read(""), ContainsSubstring("is missing"));
    CHECK_THROWS_WITH(read("points = -1\n"), ContainsSubstring(":4: points must be from 0"));
    CHECK_THROWS_WITH(read("exercise = \"09\"\npoints = 1\n"), ContainsSubstring("the assignment has 08"));
}

TEST_CASE("An assignment is read as people type it", "[assign]") {
    const Folder folder;
    for (const std::string due : {"2027-01-15T17:00:00", "2027-01-15 17:00", "Jan 15 2027 5pm # Friday",
                                  "“15 January 2027 17:00”", "\u00A0'2027/01/15 17:00'"}) {
        INFO(due);
        const Assignment assignment =
            loaded(folder, "due = " + due + "\n[[exercises]]\nexercise = 08\npoints = \"7,5\"\n");
        CHECK(textOf(assignment.due.value_or(Moment{})) == "2027-01-15 17:00");
        CHECK(assignment.totalPoints() == 7.5);
    }
    const auto dueOf = [&](const std::string& due) {
        return textOf(loaded(folder, "due = " + due + "\n[[exercises]]\nexercise = 8\n").due.value_or(Moment{}));
    };
    CHECK(dueOf("2027-01-15") == "2027-01-15 23:59:59");
    CHECK(dueOf("2027-01-15T17:00:00-05:00") == "2027-01-15 17:00 -05:00");
}

TEST_CASE("Overrides are read with curly quotes, without quotes, and in UTF-16", "[assign]") {
    const Folder folder;
    const Assignment assignment = loaded(folder, eight);
    const auto read = [&](const std::string& bytes) {
        folder.write("week3/overrides.toml", bytes);
        const Override entry = loadOverrides(assignment).at(0);
        return entry.student + "|" + entry.exercise + "|" + entry.comment;
    };
    const std::string top = "format = 1\n[[override]]\npoints = 1\n";
    CHECK(read(top + "student = 4021\nexercise = 8\n") == "4021|08|");
    CHECK(read(top + "student = 00417\nexercise = 08 # Vectors\n") == "00417|08|");
    CHECK(read(top + "student = “O’Neil, Jo”\ncomment = \"It’s “fine”.\"\n") == "O’Neil, Jo||It’s “fine”.");
    CHECK(read(top + "student = „Jo\"\ncomment = ‘See #3’ # mine\n") == "Jo||See #3");
    CHECK(read(top + "student\u00A0= Jane Doe\n") == "Jane Doe||");
    CHECK(read("format = 1\noverride = [{student = “Jo”, exercise = 08, points = 1}]\n") == "Jo|08|");
    CHECK_THROWS_WITH(read(top + "student = “Jo” comment = “x”\n"), ContainsSubstring(":4: "));

    const std::string latin = replaceAll(top + "student = \"Zo\xEB\"\n", "\n", "\r\n");
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char c : latin) {
        little += {c, '\0'};
        big += {'\0', c};
    }
    for (const std::string& bytes : {latin, little, big, little.substr(2)}) CHECK(read(bytes) == "Zoë||");
}
