// From records to results.
#include "classroom/results/results.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "class_fixture.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

TEST_CASE_METHOD(Class, "what could not be graded is never 0, and is tried again", "[marks]") {
    send("ann/scale_add.cu", "error");
    send("bob/scale_add.cu", "lost");
    send("cy/work.rar", "Rar!\x1a\x07");
    send("di/notes.txt", "nothing");
    request.roster = folder.write("roster.csv", "id\nann\nbob\ncy\ndi\ned\n");
    CHECK(grade().marks.notGraded() == 3);
    CHECK(result("grades.csv") == "student,08,total\nann,not graded,not graded\nbob,not graded,not graded\n"
                                  "cy,not graded,not graded\ndi,0,0\ned,0,0\n");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("ann: 08 is not graded. The simulator failed."));
    CHECK_THAT(result("attention.txt"), ContainsSubstring("nobody counts as late"));
    CHECK_THAT(result("feedback/ann.txt"), ContainsSubstring("not a mark of 0"));
    CHECK(toDo() == 2);
}

TEST_CASE_METHOD(Class, "lateness and overrides change marks, and cost no grading", "[marks]") {
    send("ann_LATE_1_11_scale_add.cu", "right");
    send("bob_LATE_2_12_scale_add.cu", "right");
    send("cy_3_13_scale_add.cu", "error");
    send("di_4_14_scale_add.cu", "wrong");
    request.gradebook =
        folder.write("book.csv", "Student,ID,Section,lab (7)\nPoints Possible,,,10\nAnn,1,A,\nCy,3,A,\n");
    grade();
    CHECK(result("grades.csv") == "student,08,total\nann_1,not graded,not graded\nbob_2,not graded,not "
                                  "graded\ncy_3,not graded,not graded\ndi_4,1,1\n");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("Canvas does not say by how much"));
    CHECK(upload() == "Points Possible,,,10\n");

    correct(R"(override = [
        {student = "ann_1", days_late = 0, comment = "Extension agreed."},
        {student = "2", exercise = "8", days_late = 3},
        {student = "cy_3", exercise = "08", points = 6.5},
        {student = "di_4", points = 4},
    ])");
    CHECK(toDo() == 1);
    const Results results = grade();
    CHECK(result("grades.csv") == "student,08,total\nann_1,10,10\nbob_2,7,7\ncy_3,6.5,6.5\ndi_4,1,4\n");
    CHECK(results.changes.size() == 4);
    CHECK(results.changes.back() == "di_4: total from 1 to 4");
    CHECK_THAT(result("feedback/ann_1.txt"), ContainsSubstring("Extension agreed."));
}

TEST_CASE_METHOD(Class, "an answer's time counts where the platform gives it", "[marks]") {
    send("Lab_ann_attempt_2027-01-15-11-59-00_scale_add.cu", "right");
    send("Lab_bob_attempt_2027-01-16-12-01-00_scale_add.cu", "right");
    grade();
    CHECK(result("grades.csv") == "student,08,total\nann,10,10\nbob,8,8\n");
}

TEST_CASE_METHOD(Class, "only a change to what a verdict depends on asks for grading", "[marks]") {
    send("ann/scale_add.cu", "right");
    send("bob/scale_add.cu", "wrong");
    request.levels = {Level::none};
    grade(Level::none);
    CHECK(toDo() == 0);
    request.levels = {Level::bubblewrap, Level::landlock};
    CHECK(toDo() == 2);
    grade();

    folder.write("assignments/lab/assignment.toml", edited(lab, "points = 10", "points = 20"));
    CHECK(toDo() == 0);
    send("bob/scale_add.cu", "mended");
    CHECK(toDo() == 1);
    request.seconds = 5;
    CHECK(toDo() == 2);
    request.seconds.reset();
    folder.write("assignments/lab/seed", "another");
    CHECK(toDo() == 2);
}

TEST_CASE_METHOD(Class, "shares cover each answer once, whatever is done already", "[marks]") {
    for (const std::string name : {"a", "b", "c", "d", "e"}) send(name + "/scale_add.cu", name);
    const ClassPlan plan(installation(), request);
    for (std::size_t index = 0; index < 3; ++index) {
        const std::vector<Task> share = plan.toDo({index, 3});
        CHECK(share.size() == (index < 2 ? 2 : 1));
        for (const Task& task : share) writeRecord(plan.recordFile(task.key), {Level::landlock, "", {}, {}, ""});
    }
    CHECK(plan.toDo().empty());
    writeFile(plan.recordFile(plan.tasks[0].key), "{\"format\": 1, \"confi");
    CHECK(plan.toDo().size() == 1);
}

TEST_CASE_METHOD(Class, "students' text stays text", "[marks]") {
    send("=1+1/scale_add.cu", "wrong");
    send("<script>\x1b[2J/scale_add.cu", "error");
    grade();
    CHECK_THAT(result("grades.csv"), ContainsSubstring("'=1+1"));
    CHECK_THAT(result("overview.html"), ContainsSubstring("&lt;script&gt;") && ContainsSubstring("&lt;b&gt;oops") &&
                                            ContainsSubstring("Try &lt;&lt;&lt;1, n") && !ContainsSubstring("<script"));
    for (const char* name : {"grades.csv", "overview.html", "attention.txt", "results.json"}) {
        CHECK_THAT(result(name), !ContainsSubstring("\x1b"));
    }
    CHECK(result("sources/08/_1+1/scale_add.cu") == "wrong");
    CHECK_THAT(result("sources/base/08/scale_add.cu"), ContainsSubstring("TODO"));
}

TEST_CASE_METHOD(Class, "stale results go, and edited ones are kept", "[marks]") {
    send("ann/scale_add.cu", "right");
    send("bob/scale_add.cu", "right");
    grade();
    fs::remove_all(folder / "sent/bob");
    folder.write("out/grades.csv", "my marks");
    folder.write("out/feedback/ann.txt", "my words");
    CHECK(grade().keptCopies.size() == 2);
    CHECK(result("grades.1.csv") == "my marks");
    CHECK(result("edited/feedback/ann.1.txt") == "my words");
    CHECK(result("grades.csv") == "student,08,total\nann,10,10\n");
    CHECK_FALSE(fs::exists(folder / "out/feedback/bob.txt"));
    CHECK_FALSE(fs::exists(folder / "out/sources/08/bob"));
    CHECK(grade().keptCopies.empty());
}

TEST_CASE_METHOD(Class, "OUT must be this assignment's alone", "[marks]") {
    send("ann/scale_add.cu", "right");
    grade();
    request.roster = folder / "out/grades.csv";
    CHECK_THROWS_WITH(toDo(), ContainsSubstring("among the results"));
    request.roster.clear();
    folder.write("out/.warpwise/results-of", "format 1\nlab2\n");
    CHECK_THROWS_WITH(toDo(), ContainsSubstring("the results of lab2"));
    folder.write("out/.warpwise/results-of", "format 2\nlab\n");
    CHECK_THROWS_WITH(toDo(), ContainsSubstring("newer"));
    request.out = folder / "sent/ann/marks";
    CHECK_THROWS_WITH(toDo(), ContainsSubstring("would write into"));
    request.out = folder / "assignments";
    CHECK_THROWS_WITH(toDo(), ContainsSubstring("did not write"));
}
