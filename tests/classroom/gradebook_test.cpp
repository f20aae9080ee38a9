// CSV, rosters and gradebooks.
#include "classroom/gradebook/gradebook.h"

#include <random>

#include <fmt/format.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "classroom/gradebook/spreadsheet.h"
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
    for (const auto row : readClassTable(Folder().write("roster.csv", csv)).roster.match(platform, students).rows) {
        rows += row ? std::to_string(*row) : "-";
    }
    return rows;
}

Gradebook gradebookOf(const std::string& csv, const std::string& column = "") {
    return {Folder().write("book.csv", csv), column, twoExercises()};
}

/// "id=name" for each student.
std::string studentsIn(const std::string& bytes) {
    std::vector<std::string> students;
    const ClassTable table = readClassTable(Folder().write("roster", bytes));
    students.reserve(table.roster.rows.size());
    for (const Enrolled& row : table.roster.rows) students.push_back(row.id + "=" + row.name);
    return join(students, " ");
}

/// An .xlsx file. A cell that starts with a digit other than 0 is a number.
std::string workbookOf(const std::vector<Sheet>& sheets) {
    const std::string schemas = "http://schemas.openxmlformats.org/";
    const std::string office = schemas + "officeDocument/2006/relationships";
    const std::string main = " xmlns='" + schemas + "spreadsheetml/2006/main'";
    const auto links = [&](const std::string& list) {
        return "<Relationships xmlns='" + schemas + "package/2006/relationships'>" + list + "</Relationships>";
    };
    std::vector<RawMember> members;
    std::string names;
    std::string targets;
    for (const Sheet& sheet : sheets) {
        std::string rows;
        for (const CsvRow& row : sheet) {
            rows += "<row>";
            for (const std::string& cell : row) {
                rows += numberIn(cell) && cell[0] != '0' ? "<c><v>" + cell + "</v></c>"
                                                         : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
            }
            rows += "</row>";
        }
        const std::size_t id = members.size() + 1;
        members.push_back({fmt::format("xl/worksheets/sheet{}.xml", id),
                           fmt::format("<worksheet{}><sheetData>{}</sheetData></worksheet>", main, rows)});
        names += fmt::format("<sheet name='S{0}' sheetId='{0}' r:id='r{0}'/>", id);
        targets +=
            fmt::format("<Relationship Id='r{0}' Type='{1}/worksheet' Target='worksheets/sheet{0}.xml'/>", id, office);
    }
    members.push_back({"xl/workbook.xml",
                       fmt::format("<workbook{} xmlns:r='{}'><sheets>{}</sheets></workbook>", main, office, names)});
    members.push_back({"xl/_rels/workbook.xml.rels", links(targets)});
    members.push_back(
        {"_rels/.rels", links("<Relationship Id='r' Type='" + office + "/officeDocument' Target='xl/workbook.xml'/>")});
    return zipOf(members);
}

/// With totals for the export's first students, in its order.
FilledGradebook filled(const std::string& bytes, const std::vector<std::optional<double>>& totals) {
    std::vector<StudentTotal> students;
    students.reserve(totals.size());
    for (const std::optional<double>& total : totals)
        students.push_back({std::to_string(students.size() + 1), students.size(), total});
    UploadHistory history;
    return gradebookOf(bytes).filledWith(students, history);
}

const std::string canvasTop = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Lab 1 (12),Current Score\n"
                              ",,,,,,Manual Posting,\n"
                              "    Points Possible,,,,,5.00,100.00,(read only)\n";
const std::string canvasExport = canvasTop + "\"Doe, Jane\",1,007,jd,A,4.125,,80.5\n\"Lee, Bo\",2,,,A,,EX,\n"
                                             "\"Ng, Cy\",3,,,A,,55,\n\"Oz, Di\",4,,,A,,60,\n\"Po, Ed\",5,,,A,,,\n";

} // namespace

TEST_CASE("a list reads the same however a spreadsheet saved it", "[csv]") {
    std::string utf16 = "\xFF\xFE";
    for (const char c : std::string("name\tid\r\nZo\xEB, \"Z\"\t1\r\n")) utf16 += {c, '\0'};
    for (const std::string& bytes : std::vector<std::string>{
             "name,id\n\"Zoë, \"\"Z\"\"\",1", "\xEF\xBB\xBFname;id;;\r\n;;;\r\nZoë, \"Z\";1;;\r\n\r\n",
             "sep=|\nname|id\nZo\xEB, \"Z\"|1\n", "\"name\";\"id\"\r\"Zoë, \"\"Z\"\"\";\"1\"\r", utf16,
             "id, name\n1, \"Zoë, \"\"Z\"\"\"\n", workbookOf({{{"name", "id"}, {"Zoë, \"Z\"", "1"}}})}) {
        CHECK(studentsIn(bytes) == "1=Zoë, \"Z\"");
    }
    CHECK(studentsIn("name\nDoe, Jane\n") == "=Doe, Jane");
    CHECK(studentsIn("#,id,name\n#1,NA,None\n") == "NA=None");
    CHECK_THROWS_WITH(studentsIn(""), ContainsSubstring("It is empty"));
    CHECK_THROWS_WITH(studentsIn("id,name\n1,\"Jo\n3,Bo\n"), ContainsSubstring("before Jo is never closed"));
    CHECK_THROWS_WITH(studentsIn("id,name\n1,\"Jo\n3,Bo"), ContainsSubstring("before Jo is never closed"));
    CHECK_THROWS_WITH(studentsIn("id,name\n1,\"Jo\n3,\"Bo\"\n"), ContainsSubstring("before Jo is never closed"));
    CHECK_THROWS_WITH(studentsIn(zipOf({{"content.xml", ""}})), ContainsSubstring(".xlsx or CSV"));
}

TEST_CASE("a workbook serves as a roster and as a gradebook", "[csv]") {
    CHECK(studentsIn(workbookOf({{{"Notes"}, {"Week 3"}},
                                 {{"Class list"}, {"Student ID", "Name"}, {"00417", "Jo"}, {"202700001234", "Bo"}}})) ==
          "00417=Jo 202700001234=Bo");
    CHECK(filled(workbookOf({parseCsv(canvasExport)}), {17.5}).csv == filled(canvasExport, {17.5}).csv);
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
    for (int round = 0; round < 20; ++round) {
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

TEST_CASE("a Canvas upload has scaled marks, and no row or column that could undo a grade", "[gradebook]") {
    const std::vector<std::optional<double>> totals = {17.5, 3, {}, 20, 0};
    const FilledGradebook upload = filled(canvasExport, totals);
    CHECK(upload.csv == "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (12)\nPoints Possible,,,,,100\n"
                        "\"Doe, Jane\",1,007,jd,A,87.5\n\"Po, Ed\",5,,,A,0\n");
    CHECK(upload.marksEntered == 2);
    for (const char* part : {"scaled to the 100", "2: Is excused", "3: Is not graded",
                             "4: Has 60 in book.csv, which was entered by hand"}) {
        CHECK_THAT(textOf(upload.notices), ContainsSubstring(part));
    }
    const std::string german = replaceAll(replaceAll(replaceAll(canvasExport, ",", ";"), "; ", ", "), ".", ",");
    CHECK(filled(german, totals).csv == upload.csv);
}

TEST_CASE("an export whose columns were moved or retyped is uploaded as the platform wants it", "[gradebook]") {
    CHECK(filled("Lab 1 （12）,SECTION,SIS Login ID,id,student\n1.00E+02,,,,Points Possible\n,A,jd,1,Jo\n", {10}).csv ==
          "Student,ID,SIS Login ID,Section,Lab 1 (12)\nPoints Possible,,,,100\nJo,1,jd,A,50\n");
    CHECK(filled("last modified (grade),Maximum Grade,GRADE,Status,Full name,Identifier\n-,10,,x,Jo,Participant 1\n",
                 {10})
              .csv == "Identifier,Full name,Grade,Last modified (grade)\nParticipant 1,Jo,5,-\n");
}

TEST_CASE("a wrong gradebook or column shows at once", "[gradebook]") {
    for (const char* column : {"quiz", "Quiz (11)", "11"}) CHECK(gradebookOf(canvasExport, column).column().id == "11");
    CHECK_THROWS_WITH(gradebookOf(canvasExport, "Current Score"), ContainsSubstring("\n  Quiz (11)\n  Lab 1 (12)"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "Quiz", "LAB-1")), ContainsSubstring("Several columns"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "100.00", "\"1,000\"")), ContainsSubstring("unclear"));
    CHECK_THROWS_WITH(gradebookOf(edited(canvasExport, "\"Doe, Jane\"", "Doe, Jane")), ContainsSubstring("more cells"));
    CHECK_THROWS_WITH(gradebookOf("id,lab1\n1,\n"), ContainsSubstring("book.csv: It is not a Canvas export"));
}

TEST_CASE("a Moodle worksheet is filled in any language, with only what its import needs", "[gradebook]") {
    for (const auto& [header, word] : std::map<std::string, std::string>{
             {"Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified "
              "(grade),Feedback comments",
              "Participant "},
             {"ID,Vollständiger Name,Status,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung),Feedback",
              "Teilnehmer/in"},
             {"識別子,氏名,ステータス,評点,最大評点,最終更新日時 (提出),最終更新日時 (評定),コメント", "参加者"}}) {
        const std::string worksheet =
            fmt::format("{0}\n{1}1,Jane Doe,x,,\"10,00\",-,2027/1/20 9:00,Good\n{1}2,Bo Lee,x,\"7,50\",\"10,00\",-,-,\n"
                        "{1}3,Cy Ng,x,,\"10,00\",-,-,\n",
                        header, word);
        const CsvRow titles = split(header, ',');
        CHECK(filled(worksheet, {17.5, 1, {}}).csv ==
              csvLine({titles[0], titles[1], titles[3], titles[6]}) + word + "1,Jane Doe,8.75,2027/1/20 9:00\n");
    }
    CHECK_THROWS_WITH(gradebookOf("Identifier,Full name,Status,Grade,Scale\nParticipant 1,Jo,x,,Good\n"),
                      ContainsSubstring("no column for a grade in points"));
}

TEST_CASE("a Blackboard download is filled where it shows no mark", "[gradebook]") {
    const std::string column = "Lab 1 [Total Pts: 40 Score] |664617";
    const std::string download = "Last Name,First Name,Username,Availability,Quiz [Total Pts: 5 Score] |7," + column +
                                 "\nDoe,Jane,s_doe,Yes,4,Needs Grading\nLee,Bo,lee,Yes,5,12\n"
                                 "Ng,Cy,ng,Yes,5,Needs Grading(8.00)\nOz,Di,oz,Yes,5,B+\n";
    CHECK(filled(download, {15, 1, 1, 1}).csv == "Last Name,First Name,Username," + column + "\nDoe,Jane,s_doe,30\n");
}

TEST_CASE("missing points possible never change the scale in silence", "[gradebook]") {
    const std::string worksheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,Jo,x,,\n";
    CHECK_THAT(filled(worksheet + "Participant 2,Bo,x,,10\n", {18}).csv, ContainsSubstring("Jo,9\n"));
    CHECK_THAT(textOf(filled(worksheet, {18}).notices),
               ContainsSubstring("no points possible, so the marks are out of 20"));
}
