// CSV, rosters and gradebooks.
#include "classroom/gradebook/gradebook.h"

#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/spelling.h"
#include "downloads.h"

using namespace warpwise;
using namespace warpwise::testing;
using Catch::Matchers::ContainsSubstring;

namespace {

std::string textOf(const std::vector<Notice>& notices) {
    std::string text;
    for (const Notice& notice : notices) text += notice.student + ": " + notice.text + "\n";
    return text;
}

Identity sender(const std::string& id, const std::string& name = "") {
    return {name + id, id, name};
}

/// Each student's row as a digit, or "-".
std::string matched(const std::string& csv, Platform platform, const std::vector<Identity>& students) {
    std::string rows;
    for (const auto row : loadRoster(Folder().write("roster.csv", csv)).match(platform, students).rows) {
        rows += row ? std::to_string(*row) : "-";
    }
    return rows;
}

Gradebook gradebookOf(const std::string& csv, const std::string& column = "") {
    return {Folder().write("book.csv", csv), column, twoExercises()};
}

const std::string canvasTop = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Lab 1 (12),Current Score\n"
                              ",,,,,,Manual Posting,\n"
                              "    Points Possible,,,,,5.00,100.00,(read only)\n";
const std::string canvasExport = canvasTop + "\"Doe, Jane\",1,007,jd,A,4.125,,80.5\n\"Lee, Bo\",2,,,A,,EX,\n"
                                             "\"Ng, Cy\",3,,,A,,55,\n\"Oz, Di\",4,,,A,,60,\n\"Po, Ed\",5,,,A,,70,\n";

} // namespace

TEST_CASE("CSV reads the same however a spreadsheet saved it", "[csv]") {
    const std::vector<CsvRow> expected = {{"name", "id"}, {"Zoë, \"Z\"", "1"}};
    std::string utf16 = "\xFF\xFE";
    for (const char c : std::string("name\tid\r\nZo\xEB, \"Z\"\t1\r\n")) utf16 += {c, '\0'};
    for (const std::string& bytes : std::vector<std::string>{
             "name,id\n\"Zoë, \"\"Z\"\"\",1", "\xEF\xBB\xBFname;id;;\r\n;;;\r\nZoë, \"Z\";1;;\r\n\r\n",
             "sep=|\nname|id\nZo\xEB, \"Z\"|1\n", "\"name\";\"id\"\r\"Zoë, \"\"Z\"\"\";\"1\"\r", utf16}) {
        CHECK(parseCsv(bytes) == expected);
    }
    CHECK(parseCsv("name\nDoe, Jane\n") == std::vector<CsvRow>{{"name"}, {"Doe, Jane"}});
    CHECK(parseCsv("").empty());
    CHECK_THROWS_WITH(parseCsv("a,b\n1,\"2\n3,4\n"), ContainsSubstring("line 2"));
    CHECK_THROWS_WITH(parseCsv(zipOf({{"xl", ""}})), ContainsSubstring("Save it as CSV"));
}

TEST_CASE("numbers in cells", "[csv]") {
    for (const char* cell : {"1234.5", " 1234,50", "1.234,5", "1,234.50", "1\u00A0234,5"})
        CHECK(numberIn(cell) == 1234.5);
    for (const char* cell : {"", "-", "EX", "nan", "1,2,3", "1.2,3", "5%"}) CHECK_FALSE(numberIn(cell));
    CHECK(csvLine({cellFor(100), cellFor(7.5), cellFor(2.0 / 3), cellFor(-0.001)}) == "100,7.5,0.67,0\n");
}

TEST_CASE("text stays text in a cell", "[csv]") {
    CHECK(csvLine({"=1+1", " @a", "+b", "-2+c", "-2.5", "-", "a;=b", "\x1b[0m"}) ==
          "'=1+1,' @a,'+b,'-2+c,-2.5,-,\"a;=b\",?[0m\n");
    const std::vector<std::string> pieces = {"a", ",", ";", "\"", "\n", "\t", " ", "é"};
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        std::vector<CsvRow> rows(4, CsvRow(3));
        rows[0] = {"a", "b", "c"};
        std::string text = csvLine(rows[0]);
        for (std::size_t i = 1; i < rows.size(); ++i) {
            for (int piece = 0; piece < 9; ++piece) rows[i][random() % 3] += pieces[random() % pieces.size()];
            rows[i][1] += "x";
            text += csvLine(rows[i]);
        }
        CHECK(parseCsv(text) == rows);
    }
}

TEST_CASE("names fold alike", "[roster]") {
    CHECK(folded("NÚÑEZ-O'Neil, Łukasz Nguyễn") == "nunezoneillukasznguyen");
    CHECK(folded("Zoe\u0308") == "zoe");
    CHECK(folded("АНДРЕЙ") == folded("андреи\u0306"));
    CHECK(folded("김") == folded("\u1100\u1175\u11B7"));
    CHECK(folded("李") != folded("王"));
}

TEST_CASE("a roster matches by id, and then by a name that is unique", "[roster]") {
    const std::string roster = "Class list\nStudent ID,Last name,First name,E-mail\n7,Doe,Jane,jd@x.edu\n"
                               "8,de la Peña,José,jp@x.edu\n9,Li,Wei,\n10,Li,Wei,\n";
    CHECK(matched(roster, Platform::folders, {sender("007"), sender("JP"), sender("Wei Li"), sender("10")}) == "01-3");
    CHECK(matched(roster, Platform::folders, {sender("Doe, Jane"), sender("jose_de_la_pena")}) == "01");
    CHECK(matched(roster, Platform::folders, {sender("Jane Doe"), sender("7")}) == "-0");
    CHECK(matched(roster, Platform::folders, {sender("Jane Doe"), sender("doejane")}) == "--");
    CHECK(matched(roster, Platform::canvas, {sender("7", "doejane"), sender("99", "delapeñajosé")}) == "0-");
    // These ids are Canvas's or Moodle's own, and one equals a student number by chance.
    CHECK(matched(roster, Platform::canvas, {sender("8", "doejane"), sender("99", "delapeñajosé")}) == "01");
    CHECK(matched(roster, Platform::moodle, {sender("8", "Jane Doe"), sender("9", "Participant")}) == "0-");
    CHECK(matched(canvasExport, Platform::canvas, {sender("7", "doejane")}) == "-");
    CHECK(matched("Name,Vorname\nDoe,Jane\n", Platform::folders, {sender("Jane Doe")}) == "0");
    CHECK_THROWS_WITH(matched("a,b\n1,2\n", Platform::folders, {}), ContainsSubstring("no column titled"));
}

TEST_CASE("a roster gives names, and tells who sent nothing", "[roster]") {
    Intake intake = Taken({{"jd/add.cu", ""}, {"zz/add.cu", ""}}, true).intake;
    const std::vector<Enrolled> absent =
        loadRoster(Folder().write("r.csv", "login;name\njd;Jane\nbl;Bo\n")).applyTo(intake);
    CHECK(intake.handins[0].student.name == "Jane");
    CHECK(absent.size() == 1);
    CHECK(textOf(intake.notices) == "zz: Matches no row of r.csv.\n: Bo (bl) is in r.csv, but has no submission.\n");
}

TEST_CASE("a Canvas export gets scaled marks, and no row that could undo a grade", "[gradebook]") {
    const std::vector<StudentTotal> totals = {
        {sender("1"), 17.5}, {sender("2"), 3}, {sender("3"), {}}, {sender("5"), 0}, {sender("6"), 20}};
    const FilledGradebook filled = gradebookOf(canvasExport).filledWith(Platform::canvas, totals);
    CHECK(filled.csv ==
          canvasTop + "\"Doe, Jane\",1,007,jd,A,4.125,87.5,80.5\n\"Lee, Bo\",2,,,A,,EX,\n\"Po, Ed\",5,,,A,,0,\n");
    CHECK(filled.marksEntered == 2);
    for (const char* part :
         {"scaled to the 100", "2: Is excused", "3: Is not graded", "Oz, Di (4)", "5: Had 70", "6: Matches no"}) {
        CHECK_THAT(textOf(filled.notices), ContainsSubstring(part));
    }
    const std::string german = replaceAll(replaceAll(replaceAll(canvasExport, ",", ";"), "; ", ", "), ".", ",");
    CHECK(gradebookOf(german).filledWith(Platform::canvas, totals).csv == filled.csv);
}

TEST_CASE("a wrong gradebook or column shows at once", "[gradebook]") {
    for (const char* column : {"quiz", "Quiz (11)", "11"})
        CHECK(gradebookOf(canvasExport, column).columnTitle() == "Quiz (11)");
    CHECK_THROWS_WITH(gradebookOf(canvasExport, "Current Score"), ContainsSubstring("\n  Quiz (11)\n  Lab 1 (12)"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "Quiz", "LAB-1")), ContainsSubstring("Several columns"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "100.00", "\"1,000\"")), ContainsSubstring("unclear"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "\"Doe, Jane\"", "Doe, Jane")), ContainsSubstring("more cells"));
    CHECK_THROWS_WITH(gradebookOf("id,lab1\n1,\n"), ContainsSubstring("book.csv: It is not a Canvas export"));
}

TEST_CASE("a Moodle worksheet is filled in any language", "[gradebook]") {
    for (const auto& [header, word] : std::map<std::string, std::string>{
             {"Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)",
              "Participant "},
             {"ID,Vollständiger Name,Status,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung)",
              "Teilnehmer/in"},
             {"識別子,氏名,ステータス,評点,最大評点,最終更新日時 (提出),最終更新日時 (評定)", "参加者"}}) {
        const Gradebook book = gradebookOf(header + "\n" + word + "1,Jane Doe,x,,\"10,00\",-,-\n" + word +
                                           "2,Bo Lee,x,\"7,50\",\"10,00\",-,-\n");
        const std::string expected =
            header + "\n" + word + "1,Jane Doe,x,8.75,10.00,-,-\n" + word + "2,Bo Lee,x,7.50,10.00,-,-\n";
        CHECK(book.filledWith(Platform::moodle, {{sender("1"), 17.5}, {sender("9", "Bo Lee"), 1}}).csv == expected);
        CHECK(book.filledWith(Platform::folders, {{sender("Doe_Jane"), 17.5}, {sender("2"), 1}}).csv == expected);
    }
    CHECK_THROWS_WITH(gradebookOf("Identifier,Full name,Status,Grade,Scale\nParticipant 1,Jo,x,,Good\n"),
                      ContainsSubstring("no column for a grade in points"));
}

TEST_CASE("a Blackboard download is filled by username", "[gradebook]") {
    const std::string header = "Last Name,First Name,Username,Lab 1 [Total Pts: 40 Score] |664617\n";
    const Gradebook book = gradebookOf(header + "Doe,Jane,s_doe,Needs Grading\nLee,Bo,lee,12\n");
    CHECK(book.filledWith(Platform::blackboard, {{sender("S_Doe"), 15}, {sender("lee2", "Bo Lee"), 1}}).csv ==
          header + "Doe,Jane,s_doe,30\n");
}

TEST_CASE("missing points possible never change the scale in silence", "[gradebook]") {
    const std::string worksheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,Jo,x,,\n";
    const std::vector<StudentTotal> totals = {{sender("1"), 18}};
    CHECK_THAT(gradebookOf(worksheet + "Participant 2,Bo,x,,10\n").filledWith(Platform::moodle, totals).csv,
               ContainsSubstring("Jo,x,9,"));
    CHECK_THAT(textOf(gradebookOf(worksheet).filledWith(Platform::moodle, totals).notices),
               ContainsSubstring("no points possible, so the marks are out of 20"));
}
