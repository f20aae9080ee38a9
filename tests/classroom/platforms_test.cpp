#include <catch2/catch_test_macros.hpp>

#include "classroom/grading/slurm.h"
#include "classroom/platforms/github_output.h"
#include "classroom/platforms/platform_json.h"

using namespace warpwise;

namespace {

ScorecardRow rowWith(std::optional<double> points) {
    return {.exercise = {.unit = {"", "08-vector-add"}, .fileName = "scale_add.cu"}, .points = points};
}

Lateness latenessWith(const std::string& created, const std::string& users) {
    Assignment assignment;
    assignment.late.percentPerDay = 10;
    return latenessOnGradescope(assignment, R"({"created_at": ")" + created + R"(", "users": )" + users +
                                                R"(, "assignment": {"due_date": "2027-01-15T23:59:00.000000-08:00"}})");
}

} // namespace

TEST_CASE("Gradescope's own times decide lateness", "[platforms]") {
    CHECK(latenessWith("2027-01-16T07:58:00.5Z", "[]").days == 0);
    CHECK(latenessWith("2027-01-17T00:00:00-08:00", R"([{"id": 1}])").days == 2);
    const std::string extension = R"([{"assignment": {"due_date": "2027-01-20T23:59:00-08:00"}}])";
    CHECK(latenessWith("2027-01-17T00:00:00-08:00", extension).share == 1);
    CHECK_THROWS_AS(latenessWith("soon", "[]"), std::runtime_error);
    CHECK_THROWS_AS(latenessOnGradescope({}, "{"), std::runtime_error);
}

TEST_CASE("A fault of the grader is no score on any platform", "[platforms]") {
    Report report;
    report.error = "The disk is full.";
    Scorecard card{.assignment = "lab", .rows = {rowWith(10)}};
    enter({report, {}}, card.rows[0]);
    CHECK_FALSE(contains(gradescopeResults(card, {}), "\"score\""));
    CHECK(contains(junitXml(card), R"(failures="0" errors="1")"));
    CHECK(contains(annotationsFor(card), "not graded"));
    CHECK_THROWS(classroom50Result(card, {}));
}

TEST_CASE("Whole points never round up to a full mark", "[platforms]") {
    const Scorecard card{.assignment = "lab", .rows = {rowWith(9.99), rowWith(0.5), rowWith(10)}};
    CHECK(card.inWholePoints().total() == 19);
}

TEST_CASE("A student's text is never a workflow command", "[platforms]") {
    Scorecard card{.assignment = "lab", .rows = {rowWith(0)}};
    const std::string text = "a%0A\n  ::error::b\r::warning::c ##[error]d";
    card.rows[0].headline = card.rows[0].feedback = card.fault = text;
    card.rows[0].file = "x,line=9::y\nz.cu";
    card.notices = {text};
    for (const std::string& line : linesOf(logOf(card))) {
        CHECK(line.starts_with('|'));
        CHECK_FALSE(contains(line, "\r"));
        CHECK_FALSE(contains(line, "##["));
    }
    CHECK(annotationsFor(card) == "::error file=x%2Cline=9%3A%3Ay%0Az.cu,title=08 vector-add%3A 0 of 10::"
                                  "a%250A%0A  ::error::b\\x0d::warning::c ## [error]d\n");
}

TEST_CASE("A flood of feedback leaves the summary small and well formed", "[platforms]") {
    Scorecard card{.assignment = "lab", .rows = {rowWith(0), rowWith(0)}};
    for (int line = 0; line < 30000; ++line) card.rows[0].feedback += "</pre>\n\n# x\n";
    const std::string page = markdownSummary(card);
    CHECK(page.size() < 110000);
    CHECK_FALSE(contains(page, "\n# x"));
    CHECK(contains(page, "(The log has the rest.)</pre>"));
}

TEST_CASE("An array keeps within the site's limits", "[platforms]") {
    CHECK(arrayLimitIn("MailProg = /bin/mail\nMaxArraySize            = 501\nMaxJobCount = 10000\n") == 501);
    CHECK(arrayLimitIn("MaxArraySize = 100001\nSchedulerParameters = bf_continue,max_array_tasks=40,defer\n") == 40);
    CHECK(arrayLimitIn("MaxArraySize = 0\n") == 0);
    CHECK(sharesFor(400, {}, 1001) == 25);
    CHECK(sharesFor(400, {}, 4) == 4);
    CHECK(sharesFor(400, 200, 1001) == 200);
    CHECK(sharesFor(3, 200, 1001) == 3);
    CHECK(sharesFor(400, {}, 0) == 1);
}
