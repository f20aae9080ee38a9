// Who gets which mark: groups, several lists of one class, overrides, and marks that were entered by hand.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "class_fixture.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

struct Punctual : Class {
    Punctual() { assign(edited(lab, "percent_per_day = 10", "")); }
};

const std::string worksheet =
    R"(Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 1,Ann Ames,Submitted,Owls,,10,-,-
Participant 2,Bob Best,Submitted,Owls,,10,-,-
Participant 3,Cy Cole,Submitted,Team_B,,10,-,-
Participant 4,Di Dean,No submission,Larks,,10,-,-
)";

const std::string canvasClass = R"(Student,ID,SIS User ID,SIS Login ID,Section,lab (7)
Points Possible,,,,,10
"Doe, Jane",4021,00417,jdoe,A,
"Núñez, José",4022,00418,jn,A,
"Lee, Bo",4023,00419,bl,A,
)";

} // namespace

TEST_CASE_METHOD(Punctual, "a Moodle group's number is never taken for a participant's", "[groups]") {
    send("Owls_3_assignsubmission_file/scale_add.cu", "right");
    send("Team B_1_assignsubmission_file/scale_add.cu", "wrong");
    const std::string marks = "Participant 1,Ann Ames,10,-\nParticipant 2,Bob Best,10,-\nParticipant 3,Cy Cole,1,-\n";
    for (const std::string title : {"Group", "Ryhmä"}) {
        request.gradebook = folder.write("book.csv", edited(worksheet, "Group", title));
        CHECK(totals() == "Ann Ames (1)=10 Bob Best (2)=10 Cy Cole (3)=1");
        CHECK(upload() == marks);
    }
    CHECK(std::distance(fs::directory_iterator(folder / "out/sources/08"), {}) == 2);

    request.roster = request.gradebook;
    send("Default group_assignsubmission_file/scale_add.cu", "right");
    folder.write("book.csv", worksheet + "Participant 5,Ed East,Submitted,Default group,,10,-,-\n");
    CHECK(totals() == "Ann Ames (1)=10 Bob Best (2)=10 Cy Cole (3)=1 Di Dean (4)=0 Ed East (5)=10");

    folder.write("book.csv", "Identifier,Full name,Status,Grade,Maximum grade\nParticipant 1,Ann Ames,x,,10\n");
    CHECK(totals() == "Ann Ames (1)=? Default group=10 Owls_3=10 Team B_1=1");
    CHECK(upload().empty());
}

TEST_CASE_METHOD(Punctual, "older Moodles name each member, and blind marking names nobody", "[groups]") {
    send("Owls-Ann Ames_1_assignsubmission_file_/scale_add.cu", "right");
    send("Owls-Bob Best_2_assignsubmission_file_/scale_add.cu", "right");
    request.gradebook = folder.write("book.csv", worksheet);
    correct("[[override]]\nstudent = 'Owls'\npoints = 6\n");
    grade();
    CHECK(upload() == "Participant 1,Ann Ames,6,-\nParticipant 2,Bob Best,6,-\n");

    correct("");
    fs::remove_all(folder / "sent");
    send("Participant_2_assignsubmission_file/scale_add.cu", "right");
    folder.write("book.csv",
                 "Identifier,Status,Grade,Maximum grade\nParticipant 1,None,,10\nParticipant 2,Submitted,,10\n");
    grade();
    CHECK(upload() == "Participant 2,10\n");
}

TEST_CASE_METHOD(Punctual, "a Canvas group's members get its mark, or are not graded while unknown", "[groups]") {
    send("nightowls_4021_11_scale_add.cu", "right");
    request.roster = request.gradebook = folder.write("book.csv", canvasClass);
    CHECK(totals() == "Lee, Bo (4023)=? Núñez, José (4022)=? nightowls_4021=10");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("may have a part in nightowls_4021"));

    request.roster =
        folder.write("groups.csv", R"(name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Doe, Jane",4021,00417,jdoe,A,Night Owls!,5,
"Núñez, José",4022,00418,jn,A,Night Owls!,5,
"Lee, Bo",4023,00419,bl,A,,,
)");
    CHECK(totals() == "Doe, Jane (4021)=10 Lee, Bo (4023)=0 Núñez, José (4022)=10");

    request.roster =
        folder.write("roster.csv", "Student ID,Name,Team\n417,Jane Doe,Night Owls\n419,Robert Lee,Night Owls\n");
    correct("[[override]]\nstudent = 'Bo Lee'\npoints = 3\n[[override]]\ngroup = 'night owls'\npoints = 8\n");
    grade();
    CHECK(upload() == "Points Possible,,,,,10\n\"Doe, Jane\",4021,00417,jdoe,A,8\n\"Lee, Bo\",4023,00419,bl,A,3\n");
}

TEST_CASE_METHOD(Punctual, "a column of groups shares no work that is one person's", "[groups]") {
    send("doejane_4021_11_scale_add.cu", "right");
    request.roster = folder.write("roster.csv", "Canvas ID,Name,Group\n4021,Jane Doe,A\n4023,Bo Lee,A\n");
    CHECK(totals() == "Bo Lee (4023)=0 doejane_4021=10");
}

TEST_CASE_METHOD(Punctual, "groups whose names look alike are not mixed up", "[groups]") {
    send("Team 1.1_7_assignsubmission_file/scale_add.cu", "right");
    send("Team 11_8_assignsubmission_file/scale_add.cu", "wrong");
    request.roster =
        folder.write("roster.csv", "Name,Groups\nAnn,Team 1.1\nBob,\"Monday, Team 11\"\nCy,\"Team 11, Team 1.1\"\n");
    CHECK(totals() == "Ann=10 Bob=1 Cy=?");
}

TEST_CASE_METHOD(Punctual, "a Blackboard group's members come from its export of groups", "[groups]") {
    send("Lab_Team_A_attempt_2027-01-15-08-00-00_scale_add.cu", "right");
    send("Lab_Team_A_attempt_2027-01-15-08-00-00.txt", "Name: Team_A\nAssignment: Lab\n");
    request.gradebook = folder.write(
        "book.csv", "Last Name,First Name,Username,lab [Total Pts: 10] |7\nA,Ann,ann,\nB,Bob,bob,\nC,Cy,cy,\n");
    CHECK(totals() == "Team_A=10 ann=? bob=? cy=?");
    CHECK(upload().empty());
    request.roster =
        folder.write("groups.csv", "Group Code,User Name\nTeam_gc_A,ann\nMonday,ann\nTeam_gc_A,bob\nTeam_gc_B,cy\n");
    CHECK(totals() == "ann=10 bob=10 cy=0");
    CHECK(upload() == "A,Ann,ann,10\nB,Bob,bob,10\nC,Cy,cy,0\n");

    fs::remove_all(folder / "sent");
    send("Lab_ann_attempt_2027-01-15-08-00-00_scale_add.cu", "right");
    CHECK(totals() == "ann=10 bob=? cy=0");
}

TEST_CASE_METHOD(Punctual, "a roster gives names, and tells who sent nothing", "[roster]") {
    send("jd/scale_add.cu", "right");
    send("zz/scale_add.cu", "right");
    request.roster = folder.write("r.csv", "login;name;submitted\njd;Jane;yes\nbl;Bo;no\n");
    CHECK(totals() == "bl=0 jd=10 zz=10");
    CHECK_THAT(result("feedback/jd.txt"), ContainsSubstring("feedback for Jane"));
    CHECK(result("attention.txt") == "zz: Matches no row of r.csv.\nBo (bl) is in r.csv, but has no submission.\n");
}

TEST_CASE_METHOD(Punctual, "an override names a student as people do", "[overrides]") {
    send("doejane_4021_11_scale_add.cu", "right");
    send("núñezjosé_4022_12_scale_add.cu", "right");
    const auto with = [&](const std::string& student) {
        correct("[[override]]\npoints = 4\nstudent = " + student + "\n");
        return totals();
    };
    for (const char* jane : {"4021", "“Jane Doe”", "'DOE, Jane'", "'doejane'"}) {
        CHECK(with(jane) == "doejane_4021=4 núñezjosé_4022=10");
    }
    CHECK(with("'jose nunez'") == "doejane_4021=10 núñezjosé_4022=4");
    request.gradebook = folder.write("book.csv", canvasClass);
    for (const char* jane : {"00417", "417", "'JDoe'"}) CHECK(with(jane) == "doejane_4021=4 núñezjosé_4022=10");
    CHECK(with("'Bo Lee'") == "Lee, Bo (4023)=4 doejane_4021=10 núñezjosé_4022=10");
}

TEST_CASE_METHOD(Punctual, "an override that fits several or nobody lets no mark out that it may be for",
                 "[overrides]") {
    send("doejane_4021_11_scale_add.cu", "right");
    send("doejane_4024_12_scale_add.cu", "right");
    send("leebo_4023_13_scale_add.cu", "right");
    request.gradebook = folder.write("book.csv", canvasClass + "\"Doe, Jane\",4024,,,A,\n");
    correct("[[override]]\nstudent = 'Jane Doe'\npoints = 4\n");
    CHECK(totals() == "doejane_4021=? doejane_4024=? leebo_4023=10");
    CHECK(upload() == "Points Possible,,,,,10\n\"Lee, Bo\",4023,00419,bl,A,10\n");

    correct("[[override]]\nstudent = 'Bob Lee'\npoints = 4\n");
    CHECK(totals() == "doejane_4021=10 doejane_4024=10 leebo_4023=?");
    CHECK(upload() == "Points Possible,,,,,10\n");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("\"Bob Lee\" matches nobody"));

    correct("[[override]]\nstudent = 'zed'\npoints = 4\n");
    CHECK(grade().marks.hasStrayOverride);
    correct("[[override]]\nstudent = 'zed'\ncomment = 'Well done.'\n");
    CHECK(grade().gradebookMarks == 3);
}

TEST_CASE_METHOD(Punctual, "a regrade corrects our own marks, and never one that was entered by hand", "[gradebook]") {
    const auto uploadAfter = [&](const std::string& ann, const std::string& bob, const char* answer) {
        request.gradebook =
            folder.write("book.csv", "Student,ID,Section,lab (7)\nAnn,1,A," + ann + "\nBob,2,A," + bob + "\n");
        send("ann_1_11_scale_add.cu", answer);
        send("bob_2_12_scale_add.cu", answer);
        grade();
        return upload();
    };
    CHECK(uploadAfter("", "1.00", "wrong") == "Ann,1,A,1\nBob,2,A,1\n");
    CHECK(uploadAfter("1.00", "1.00", "right") == "Ann,1,A,10\n");
    CHECK(uploadAfter("1.00", "1.00", "right") == "Ann,1,A,10\n");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("bob_2: Has 1.00 in book.csv, which was entered by hand"));
    CHECK(uploadAfter("10.00", "", "right") == "Ann,1,A,10\nBob,2,A,10\n");
    CHECK(uploadAfter("1.00", "9.5", "right").empty());
}

TEST_CASE_METHOD(Punctual, "results that kept no history still tell our marks from others", "[gradebook]") {
    fs::copy(installation().root / "tests/classroom/samples/results_without_history", folder / "out",
             fs::copy_options::recursive);
    send("Ann Ames_1_assignsubmission_file/scale_add.cu", "right");
    send("Bob Best_2_assignsubmission_file/scale_add.cu", "right");
    grade();
    request.gradebook =
        folder.write("book.csv", "Identifier,Full name,Status,Grade,Maximum grade\n"
                                 "Participant 1,Ann Ames,x,0.00,100\nParticipant 2,Bob Best,x,55.00,100\n");
    grade();
    CHECK(upload() == "Participant 1,Ann Ames,100\n");

    fs::remove_all(folder / "sent/Ann Ames_1_assignsubmission_file");
    grade();
    CHECK_THAT(result("attention.txt"),
               ContainsSubstring("Ann Ames (1) has 0.00 from an earlier run, but now gets no"));
}
