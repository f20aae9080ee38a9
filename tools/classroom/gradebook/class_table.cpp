#include "classroom/gradebook/class_table.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/gradebook/column_order.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

Field fieldTitled(const std::string& title) {
    static const std::map<Field, std::vector<std::string>> titles = {
        {Field::name,
         {"name", "student", "studentname", "fullname", "sortablename", "displayname", "vollstandigername",
          "nomcomplet", "nombrecompleto", "nomecompleto", "volledigenaam"}},
        {Field::firstName,
         {"firstname", "first", "givenname", "forename", "vorname", "prenom", "nombre", "nome", "voornaam"}},
        {Field::lastName,
         {"lastname", "last", "surname", "familyname", "nachname", "nom", "nomdefamille", "apellido", "apellidos",
          "cognome", "sobrenome", "achternaam"}},
        {Field::id,
         {"id", "studentid", "userid", "sid", "uid", "identifier", "idnumber", "studentnumber", "studentno",
          "sisuserid", "sisid", "studentsisid", "integrationid", "matrikelnummer", "idnummer",
          "numerodidentification"}},
        {Field::canvasId, {"canvasid", "canvasuserid"}},
        {Field::username,
         {"username", "user", "login", "loginid", "sisloginid", "netid", "github", "githubusername", "benutzername",
          "anmeldename", "nomdutilisateur", "nombredeusuario", "gebruikersnaam"}},
        {Field::email,
         {"email", "mail", "emailaddress", "studentemail", "emailadresse", "emailadres", "courriel",
          "adressedecourriel", "correo", "direcciondecorreo"}},
        {Field::group,
         {"group", "groups", "groupname", "groupcode", "groupnumber", "projectgroup", "labgroup", "team", "teamname",
          "teamnumber", "gruppe", "gruppen", "groupe", "groupes", "grupo", "grupos", "gruppo", "groep"}},
        {Field::submitted,
         {"submitted", "submittedat", "submittedon", "submitteddate", "submittedtime", "submissiontime",
          "submissiondate", "submissiontimestamp", "datesubmitted", "timesubmitted", "timeofsubmission"}},
        {Field::due, {"due", "duedate", "dueat"}},
        {Field::assignment, {"assignment", "assignmentname"}}};
    const std::string plain = folded(title);
    for (const auto& [field, spellings] : titles) {
        if (std::ranges::count(spellings, plain) > 0) return field;
    }
    return Field::none;
}

Platform platformOf(const Sheet& rows, std::size_t header) {
    const CsvRow& titles = rows[header];
    const auto has = [&](std::size_t column, const char* title) {
        return column < titles.size() && folded(titles[column]) == title;
    };
    const bool hasSection = std::ranges::any_of(titles, [](const auto& title) { return folded(title) == "section"; });
    const bool startsLikeCanvas = (has(0, "student") && has(1, "id")) || (has(0, "lastname") && has(2, "id"));
    if (startsLikeCanvas && hasSection) return Platform::canvas;
    if (std::ranges::any_of(titles, isBlackboardGradeTitle)) return Platform::blackboard;
    return isMoodleWorksheet(rows, header) ? Platform::moodle : Platform::folders;
}

std::vector<Field> fieldsOf(const CsvRow& titles, Platform platform) {
    // The platforms translate their titles, but keep the order.
    static const std::map<Platform, std::vector<Field>> firstFields = {
        {Platform::folders, {}},
        {Platform::canvas, {}},
        {Platform::moodle, {Field::participant}},
        {Platform::blackboard, {Field::lastName, Field::firstName, Field::username}}};
    std::vector<Field> fields;
    for (const std::string& title : titles) {
        fields.push_back(platform == Platform::canvas && folded(title) == "id" ? Field::canvasId : fieldTitled(title));
    }
    const std::vector<Field>& first = firstFields.at(platform);
    const bool isUnderstood = platform == Platform::blackboard && std::ranges::count(fields, Field::username) > 0;
    for (std::size_t i = 0; i < std::min(first.size(), fields.size()) && !isUnderstood; ++i) {
        if (i == 0 || fields[i] == Field::none) fields[i] = first[i];
    }
    return fields;
}

/// Without what people add to keep a spreadsheet from changing an id, and what it adds when it does.
std::string plainCell(const std::string& cell) {
    std::string text = trim(replaceAll(cell, "\u00A0", " "));
    if (text.size() > 2 && text.starts_with("=\"") && text.ends_with('"')) text = text.substr(2, text.size() - 3);
    if (text.starts_with('\'') && isDigits(text.substr(1))) text.erase(0, 1);
    std::string whole = text.substr(0, text.find_last_of(".,"));
    const std::string fraction = text.substr(whole.size());
    if (isDigits(whole) && (fraction.size() == 2 || fraction.size() == 3) && numberIn("0" + fraction) == 0.0)
        return whole;
    std::string digits = text;
    for (const char* grouping : {",", ".", " ", "\u202F"}) digits = replaceAll(digits, grouping, "");
    return isDigits(digits) && fraction.size() == 4 ? digits : text;
}

/// Blackboard's group codes have _gc_ for a space, and Moodle lists a participant's groups in one cell.
std::vector<std::string> groupsIn(const std::string& cell, const std::string& title) {
    const bool isList = folded(title).ends_with('s') || folded(title) == "gruppen";
    std::vector<std::string> groups = isList ? split(cell, ',') : CsvRow{replaceAll(cell, "_gc_", " ")};
    for (std::string& group : groups) group = trim(group);
    std::erase_if(groups, [](const std::string& group) { return folded(group).empty(); });
    return groups;
}

Enrolled studentIn(const CsvRow& row, const ClassTable& table) {
    Enrolled student;
    std::map<Field, std::string> values;
    for (std::size_t i = 0; i < row.size(); ++i) {
        const Field field = table.fields[i];
        const std::string value = plainCell(row[i]);
        if (field == Field::none || folded(value).empty()) continue;
        values.emplace(field, value);
        if (field >= Field::id && field <= Field::email) student.keys.push_back(value);
        if (field != Field::group) continue;
        for (const std::string& group : groupsIn(value, table.header()[i])) student.groups.push_back(group);
    }
    // Beside a column of first names, "Name" holds the last.
    const std::string& last = values[values[Field::lastName].empty() ? Field::name : Field::lastName];
    const bool isWhole = values[Field::firstName].empty() || contains(values[Field::name], values[Field::firstName]);
    student.name =
        isWhole && !values[Field::name].empty() ? values[Field::name] : trim(values[Field::firstName] + " " + last);
    if (!student.name.empty()) student.names = {student.name};
    student.canvasId = values[Field::canvasId];
    student.participantId = participantIdIn(values[Field::participant]);
    student.username = values[Field::username];
    student.email = values[Field::email];
    for (const std::string& id :
         {student.canvasId, student.participantId, values[Field::id], student.username, student.email}) {
        if (student.id.empty()) student.id = id;
    }
    student.times = {values[Field::submitted], values[Field::due]};
    // A column of that title may only say yes or no.
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    if (std::ranges::count_if(student.times.submitted, isDigit) < 2) student.times.submitted.clear();
    student.assignment = values[Field::assignment];
    if (table.platform == Platform::moodle) {
        student.times.extension = extensionIn(row, table.worksheet);
        student.times.mayHaveOwnDue = table.worksheet.hasUnknownDates;
    }
    return student;
}

struct Header {
    std::size_t row = 0;
    long knownTitles = 0;
};

/// A title or a date may stand above it.
Header headerOf(const Sheet& rows) {
    Header best;
    for (std::size_t i = 0; i < std::min<std::size_t>(rows.size(), 10); ++i) {
        const std::vector<Field> fields = fieldsOf(rows[i], platformOf(rows, i));
        const long count = std::ssize(fields) - std::ranges::count(fields, Field::none);
        if (count > best.knownTitles && std::ranges::any_of(fields, identifies)) best = {i, count};
    }
    return best;
}

/// The one with the most known titles, and then the fewest cells that have none: a lone column of "Doe, Jane" is saved
/// without quotes where the separator is a semicolon.
Sheet classSheetIn(const fs::path& file) {
    std::vector<Sheet> sheets = sheetsIn(file);
    Sheet rows = std::move(*std::ranges::max_element(sheets, {}, [](const Sheet& sheet) {
        const Header header = headerOf(sheet);
        if (header.knownTitles == 0) return std::tuple(0L, false, std::ptrdiff_t{0});
        return std::tuple(header.knownTitles, header.row + 1 < sheet.size(),
                          -std::ranges::count(sheet[header.row], ""));
    }));
    const Header header = headerOf(rows);
    if (header.knownTitles == 0) {
        throw std::runtime_error(
            file.string() + " has no column titled ID, Username, Name or Email." +
            (rows.empty() ? " It is empty." : " Its first row is: " + shortened(listed(rows.front()), 300) + "."));
    }
    rows.erase(rows.begin(), rows.begin() + static_cast<long>(header.row));
    restoreColumns(rows);
    return rows;
}

/// A lenient reader takes the rest of the file for the cell whose quotation mark is never closed.
void checkRow(const CsvRow& row, const ClassTable& table, bool isLast, const fs::path& file) {
    const auto cell = std::find_if(row.rbegin(), row.rend(), [](const std::string& text) { return !text.empty(); });
    const auto swallowsRows = [&](const std::string& text) {
        return contains(text, "\n") && (contains(text, "\"") || (isLast && &text == &*cell && text.ends_with('\n')));
    };
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (!swallowsRows(row[i]) || (table.platform == Platform::moodle && !identifies(table.fields[i]))) continue;
        throw std::runtime_error(fmt::format("{}: The quotation mark before {} is never closed.", file.string(),
                                             shortened(linesOf(row[i]).front(), 60)));
    }
    if (table.platform != Platform::folders && table.header().back().empty() && !trim(row.back()).empty()) {
        throw std::runtime_error(fmt::format("{}: The row of {} has more cells than there are titles. Is a name "
                                             "with a comma missing its quotes?",
                                             file.string(), row.front()));
    }
}

void findWorksheetFields(ClassTable& table) {
    const WorksheetColumns& columns = table.worksheet = worksheetColumns(table.rows);
    if (columns.name && table.fields[*columns.name] == Field::none) table.fields[*columns.name] = Field::name;
    if (columns.due) table.fields[*columns.due] = Field::due;
    if (columns.submitted) table.fields[*columns.submitted] = Field::submitted;
}

} // namespace

bool identifies(Field field) {
    return field >= Field::name && field <= Field::participant;
}

std::optional<std::size_t> ClassTable::column(std::string_view title) const {
    const auto found = std::ranges::find(header(), folded(title), folded);
    return found == header().end() ? std::nullopt : std::optional<std::size_t>(found - header().begin());
}

bool isBlackboardGradeTitle(const std::string& title) {
    const std::size_t bar = title.rfind('|');
    return bar != std::string::npos && isDigits(trim(title.substr(bar + 1)));
}

ClassTable readClassTable(const fs::path& file) {
    const Sheet rows = classSheetIn(file);
    ClassTable table;
    table.platform = platformOf(rows, 0);
    table.roster.fileName = asUtf8(file.filename().string(), "CP1252");
    table.fields = fieldsOf(rows[0], table.platform);
    table.rows = {rows[0]};
    std::set<CsvRow> seen;
    for (std::size_t i = 1; i < rows.size(); ++i) {
        // Lists get pasted together. But without an id, two equal rows may be two people.
        if (rows[i] == rows[0] || (!studentIn(rows[i], table).id.empty() && !seen.insert(rows[i]).second)) continue;
        checkRow(rows[i], table, i + 1 == rows.size(), file);
        const bool isFooter = table.platform == Platform::moodle && participantIdIn(rows[i][0]).empty();
        if (!isFooter) table.rows.push_back(rows[i]);
    }
    if (table.platform == Platform::moodle) findWorksheetFields(table);
    for (std::size_t i = 1; i < table.rows.size(); ++i) {
        const Enrolled student = studentIn(table.rows[i], table);
        // Canvas has rows such as "Points Possible" above the students.
        const bool isAboveStudents = table.platform == Platform::canvas && table.roster.rows.empty();
        if (student.id.empty() && (student.name.empty() || isAboveStudents)) continue;
        table.roster.rows.push_back(student);
        table.rowOfStudent.push_back(i);
    }
    if (table.roster.rows.empty()) throw std::runtime_error(file.string() + " has titles, but no student.");
    return table;
}

void findGroupColumn(ClassTable& table, const std::vector<std::string>& senders) {
    if (table.platform != Platform::moodle || std::ranges::count(table.fields, Field::group) > 0) return;
    std::set<std::string> names;
    for (const std::string& sender : senders) names.insert(folded(sender));
    for (std::size_t column = 2; column < table.worksheet.grade.value_or(table.fields.size()); ++column) {
        const auto namesSender = [&](std::size_t row) { return names.contains(folded(table.rows[row][column])); };
        if (table.fields[column] != Field::none || std::ranges::none_of(table.rowOfStudent, namesSender)) continue;
        for (std::size_t i = 0; i < table.rowOfStudent.size(); ++i) {
            table.roster.rows[i].groups = groupsIn(table.rows[table.rowOfStudent[i]][column], "");
        }
        return;
    }
}

} // namespace warpwise
