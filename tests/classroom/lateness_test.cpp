// Dates as they are written, and the days by which work is late.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "class_fixture.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

std::string read(const std::string& text) {
    try {
        return textOf(readMoment(text));
    } catch (const UnclearDate& reason) {
        return reason.what();
    }
}

/// "1", or "0 to 1" where it cannot be told.
std::string daysBetween(const std::string& due, const std::string& submitted, const Assignment& assignment = {}) {
    const DaysLate days = daysLate(assignment, readMoment(due), readMoment(submitted));
    return std::to_string(days.least) + (days.most == days.least ? "" : " to " + std::to_string(days.most));
}

} // namespace

TEST_CASE("A date is read as people and platforms write it", "[dates]") {
    for (const char* text : {"2027-01-15 17:00",
                             "2027-01-15T17:00:00.25",
                             "Jan 15 2027 5pm",
                             "15 January 2027 17:00",
                             "2027/1/15 5:00 PM",
                             "15/01/2027 17:00",
                             "1/15/2027 17:00",
                             "1/15/27 17:00",
                             "15.01.2027 17.00",
                             "January 15th, 2027 at 5 p.m.",
                             "5pm on Fri 15 Jan 2027",
                             "15-Jan-2027 17:00",
                             "Friday, 15 January 2027, 5:00\u202FPM",
                             "Freitag, 15. Januar 2027, 17:00",
                             "vendredi 15 janvier 2027, 17:00",
                             "viernes, 15 de enero de 2027, 17:00",
                             "sexta-feira, 15 jan. 2027, 17:00",
                             "venerdì, 15 gennaio 2027, 17:00",
                             "vrijdag, 15 januari 2027, 17:00",
                             "пятница, 15 января 2027, 17:00",
                             "piątek, 15 stycznia 2027, 17:00",
                             "perjantai 15. tammikuu 2027, 17.00",
                             "2027. január 15., péntek, 17:00",
                             "2027年 01月 15日(金曜日) 17:00",
                             "2027年01月15日 星期五 17:00",
                             "2027년 1월 15일(금요일) 오후 5:00",
                             "15 Ocak 2027, Cuma, 5:00 PM"}) {
        INFO(text);
        CHECK(read(text) == "2027-01-15 17:00");
    }
    CHECK(read("2027/01/15") == "2027-01-15 23:59:59");
    CHECK(read("2027-02-01") == "2027-02-01 23:59:59");
    CHECK(read("3/3/2027 12:30 am") == "2027-03-03 00:30");
    CHECK(read("Jan 15 2027 noon") == "2027-01-15 12:00");
    CHECK(read("martes, 16 de marzo de 2027, 09:05") == "2027-03-16 09:05");
}

TEST_CASE("A zone is read as an offset, an abbreviation or a name", "[dates]") {
    CHECK(read(" 2028-02-29T17:00Z ") == "2028-02-29 17:00 +00:00");
    CHECK(read("2018-07-01T14:22:32.365935-07:00") == "2018-07-01 14:22:32 -07:00");
    CHECK(read("2027-01-15 17:00 -0030") == "2027-01-15 17:00 -00:30");
    CHECK(read("2027-01-15 17:00 UTC+5:30") == "2027-01-15 17:00 +05:30");
    CHECK(read("2027-01-15 AoE") == "2027-01-15 23:59:59 -12:00");
    for (const std::string zone :
         {"EST", "est", "ET", "(EST)", "Eastern", "Eastern Standard Time", "america/new_york"}) {
        INFO(zone);
        CHECK(read("Jan 15 2027 11:59 PM " + zone) == "2027-01-15 23:59 America/New_York");
    }
    for (const auto& [text, hours] : std::map<std::string, int>{{"2027-07-15 17:00 America/New_York", -4},
                                                                {"2027-07-15 17:00 PDT", -7},
                                                                {"2027-07-15 17:00 BST", 1},
                                                                {"2027-07-15 17:00 CEST", 2},
                                                                {"2027-01-15 17:00 CET", 1},
                                                                {"2027-01-15 17:00 GMT", 0},
                                                                {"2027-01-15 17:00 JST", 9},
                                                                {"2027-01-15 17:00 AEDT", 11},
                                                                {"2027-03-14 01:30 America/New_York", -5},
                                                                {"2027-03-14 03:30 America/New_York", -4}}) {
        INFO(text);
        CHECK((readMoment(text).offsetFromUtc == std::chrono::hours(hours)));
    }
}

TEST_CASE("A date with no meaning or with two is refused, with the cause", "[dates]") {
    CHECK_THAT(read("01/02/2027"), ContainsSubstring("could be 2027-01-02 or 2027-02-01"));
    CHECK_THAT(read("Jan 15 2027 midnight"), ContainsSubstring("23:59"));
    CHECK_THAT(read("2027-07-15 17:00 EST"), ContainsSubstring("do not show on that day"));
    CHECK_THAT(read("2027-01-15 17:00 IST"), ContainsSubstring("three zones"));
    CHECK_THAT(read("2027-01-15 17:00 Mars/Olympus"), ContainsSubstring("ends in Mars/Olympus"));
    for (const char* bad : {"", "Friday", "2027-02-29", "Jan 15", "Jan 15 11:05 pm", "2027-01-15 25:00", "2027-01-15 5",
                            "Monday 15 January 2027", "2027-01-15 17:00+05:", "05/06/27", "46402.7"}) {
        INFO(bad);
        CHECK_FALSE(parseMoment(bad).has_value());
    }
}

TEST_CASE("Lateness counts days begun after the grace", "[dates]") {
    Assignment assignment;
    assignment.late = {25, std::chrono::minutes(10), 2};
    CHECK(daysBetween("2027-01-15 17:00", "2027-01-15 17:10:00", assignment) == "0");
    CHECK(daysBetween("2027-01-15 17:00", "2027-01-15 17:10:01", assignment) == "1");
    CHECK(daysBetween("2027-01-15 17:00", "2027-01-16 17:10:01", assignment) == "2");
    CHECK(daysBetween("2027-01-15 17:00", "2027-01-15", assignment) == "0 to 1");
    CHECK(daysBetween("2027-01-15 17:00 EST", "2027-01-15 22:10Z", assignment) == "0");
    CHECK(daysBetween("2027-01-15 17:00 -05:00", "2027-01-15 14:11 -08:00", assignment) == "1");
    CHECK(assignment.shareAfter(2) == 0.5);
    CHECK(assignment.shareAfter(3) == 0);
}

TEST_CASE("A zone that only one of the times names is never ignored", "[dates]") {
    const LocalZone server(u"UTC");
    CHECK(daysBetween("2027-01-15 22:00Z", "2027-01-15 17:30") == "0 to 1");
    CHECK(daysBetween("2027-01-15 23:59", "2027-01-16T04:00Z") == "0 to 1");
    CHECK(daysBetween("2027-01-15 17:00 -05:00", "2027-01-15 18:00") == "0 to 1");
    CHECK(daysBetween("2027-01-15 17:00 -05:00", "2027-01-16 10:00") == "1");
    CHECK(daysBetween("2027-01-15 17:00 EST", "2027-01-15 18:00") == "1");

    Assignment inNewYork;
    inNewYork.timeZone = "America/New_York";
    CHECK(daysBetween("2027-01-15 22:00Z", "2027-01-15 17:30", inNewYork) == "1");
    CHECK(daysBetween("2027-07-15 22:00Z", "2027-07-15 17:30", inNewYork) == "0");
    CHECK(daysBetween("2027-01-15 23:59", "2027-01-16T04:00Z", inNewYork) == "0");

    const LocalZone abroad(u"Europe/Berlin");
    CHECK(daysBetween("2027-01-15 17:00 EST", "2027-01-15 18:00") == "0 to 1");
}

TEST_CASE_METHOD(Class, "Moodle's worksheet gives times and extensions, and without it no mark is final", "[marks]") {
    for (const std::string name : {"Ann A_1", "Bob B_2", "Cy C_3", "Di D_4"})
        send(name + "_assignsubmission_file/scale_add.cu", "right");
    CHECK(totals() == "Ann A_1=? Bob B_2=? Cy C_3=? Di D_4=?");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("Give the grading worksheet"));

    request.gradebook = folder.write(
        "book.csv",
        R"(ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)
Teilnehmer/in1,Ann A,Abgegeben,,10,"Freitag, 15. Januar 2027, 12:00",-
Teilnehmer/in2,Bob B,Abgegeben - 1 Tag zu spät,,10,"Samstag, 16. Januar 2027, 12:01",-
Teilnehmer/in3,Cy C,"Abgegeben - Verlängert bis: Montag, 18. Januar 2027, 12:00",,10,"Montag, 18. Januar 2027, 13:00",-
Teilnehmer/in4,Di D,Abgegeben,,10,01.02.2027 09:00,-
)");
    CHECK(totals() == "Ann A_1=10 Bob B_2=8 Cy C_3=9 Di D_4=?");
    CHECK_THAT(result("attention.txt"), ContainsSubstring("could be 2027-01-02 or 2027-02-01"));
    CHECK_THAT(result("feedback/Bob B_2.txt"), ContainsSubstring("2 days late, so it counts 80%"));

    request.gradebook = folder.write(
        "book.csv",
        R"(Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 1,Ann A,Submitted,"Sunday, 17 January 2027, 9:00 AM",,10,"Saturday, 16 January 2027, 1:00 PM",-
)");
    CHECK_THAT(totals(), ContainsSubstring("Ann A_1=10 "));

    request.gradebook.clear();
    assign(edited(lab, "percent_per_day = 10", ""));
    CHECK(totals() == "Ann A_1=10 Bob B_2=10 Cy C_3=10 Di D_4=10");
}

TEST_CASE_METHOD(Class, "Canvas's LATE costs what the real time costs, and is never guessed", "[marks]") {
    send("doejane_LATE_4021_11_scale_add.cu", "right");
    send("leebo_4022_12_scale_add.cu", "right");
    request.gradebook = folder.write("book.csv", "Student,ID,Section,Lab (7)\nPoints Possible,,,10\n"
                                                 "\"Doe, Jane\",4021,A,\n\"Lee, Bo\",4022,A,\n");
    CHECK(totals() == "doejane_4021=? leebo_4022=10");
    CHECK(upload() == "Points Possible,,,10\n\"Lee, Bo\",4022,A,10\n");

    const std::string report = R"(Student Name,Student ID,Assignment Name,Due Date,Submitted Date
"Doe, Jane",4021,Quiz,"Jan 8, 2027","Jan 9, 2027 at 1:00:00 PM PST"
"Doe, Jane",4021,Lab,"Jan 15, 2027","Jan 17, 2027 at 1:00:00 PM PST"
)";
    request.times = folder.write("late.csv", report);
    CHECK(totals() == "doejane_4021=7 leebo_4022=10");
    request.gradebook.clear();
    CHECK(totals() == "doejane_4021=7 leebo_4022=10");
    folder.write("late.csv", edited(report, "Jan 15", "Jan 16"));
    CHECK(totals() == "doejane_4021=? leebo_4022=10");
    folder.write("late.csv", edited(report, "Lab", "Exam"));
    CHECK_THROWS_WITH(totals(), ContainsSubstring("only about Exam, Quiz"));

    request.times.clear();
    request.roster = folder.write("roster.csv", "Name,Submitted at\nJane Doe,2027-01-15 12:30\nBo Lee,\n");
    CHECK(totals() == "doejane_4021=9 leebo_4022=10");

    request.roster.clear();
    assign(edited(lab, "percent_per_day = 10", "last_day = 0"));
    CHECK(totals() == "doejane_4021=0 leebo_4022=10");
    assign(edited(lab, "percent_per_day = 10", ""));
    CHECK(totals() == "doejane_4021=10 leebo_4022=10");
}

TEST_CASE_METHOD(Class, "Blackboard's receipt gives the zone of an attempt", "[marks]") {
    assign(edited(lab, "12:00", "12:00 UTC"));
    send("Lab_ann_attempt_2027-01-15-08-00-00_scale_add.cu", "right");
    CHECK(totals() == "ann=?");
    send("Lab_ann_attempt_2027-01-15-08-00-00.txt",
         "Name: Ann A (ann)\nAssignment: Lab\nDate Submitted: Friday, January 15, 2027 8:00:00 AM EST\n");
    CHECK(totals() == "ann=9");
}
