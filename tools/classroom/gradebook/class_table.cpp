#include "classroom/gradebook/class_table.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

enum class Field { none, name, firstName, lastName, id, canvasId, participant, username, email };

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
          "sisuserid", "sisid", "integrationid", "matrikelnummer", "idnummer", "numerodidentification"}},
        {Field::canvasId, {"canvasid", "canvasuserid"}},
        {Field::username,
         {"username", "user", "login", "loginid", "sisloginid", "netid", "github", "githubusername", "benutzername",
          "anmeldename", "nomdutilisateur", "nombredeusuario", "gebruikersnaam"}},
        {Field::email,
         {"email", "mail", "emailaddress", "studentemail", "emailadresse", "emailadres", "courriel",
          "adressedecourriel", "correo", "direcciondecorreo"}}};
    const std::string plain = folded(title);
    for (const auto& [field, spellings] : titles) {
        if (std::ranges::count(spellings, plain) > 0) return field;
    }
    return Field::none;
}

/// "Participant 123" as its word and its number.
std::pair<std::string, std::string> wordAndNumber(const std::string& cell) {
    const std::string text = folded(cell);
    const std::size_t cut = text.find_last_not_of("0123456789") + 1;
    return {text.substr(0, cut), text.substr(cut)};
}

/// In any language, a worksheet's first column is one word and a number, and two titles differ only in brackets:
/// "Last modified (submission)" and "Last modified (grade)".
bool isMoodleWorksheet(const std::vector<CsvRow>& rows, std::size_t header) {
    if (header + 1 >= rows.size() || rows[header].size() < 2) return false;
    const auto [word, number] = wordAndNumber(rows[header + 1][0]);
    if (word.empty() || number.empty()) return false;
    const auto [titleWord, titleNumber] = wordAndNumber(rows[header][0]);
    if (titleWord.empty() || !titleNumber.empty()) return false;
    if (word.starts_with("particip") || word.starts_with("teilnehm")) return true;
    std::set<std::string> beforeBrackets;
    return std::ranges::any_of(rows[header], [&](const std::string& title) {
        const std::size_t bracket = std::min(title.find('('), title.find("（"));
        return bracket != std::string::npos && !beforeBrackets.insert(title.substr(0, bracket)).second;
    });
}

Platform platformOf(const std::vector<CsvRow>& rows, std::size_t header) {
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
        {Platform::moodle, {Field::participant, Field::name}},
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

Enrolled studentIn(const CsvRow& row, const std::vector<Field>& fields) {
    Enrolled student;
    std::map<Field, std::string> values;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::string value = plainCell(row[i]);
        if (fields[i] == Field::none || value.empty()) continue;
        values.emplace(fields[i], value);
        if (fields[i] >= Field::id && fields[i] != Field::participant) student.keys.push_back(value);
    }
    // Beside a column of first names, "Name" holds the last.
    const std::string& last = values[values[Field::lastName].empty() ? Field::name : Field::lastName];
    const bool isWhole = values[Field::firstName].empty() || contains(values[Field::name], values[Field::firstName]);
    student.name =
        isWhole && !values[Field::name].empty() ? values[Field::name] : trim(values[Field::firstName] + " " + last);
    student.canvasId = values[Field::canvasId];
    student.participantId = wordAndNumber(values[Field::participant]).second;
    student.username = values[Field::username];
    student.email = values[Field::email];
    for (const std::string& id :
         {student.canvasId, student.participantId, values[Field::id], student.username, student.email}) {
        if (student.id.empty()) student.id = id;
    }
    return student;
}

/// A title or a date may stand above it.
std::optional<std::size_t> headerAmong(const std::vector<CsvRow>& rows) {
    std::optional<std::size_t> best;
    long bestCount = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(rows.size(), 10); ++i) {
        const std::vector<Field> fields = fieldsOf(rows[i], platformOf(rows, i));
        const long count = std::ssize(fields) - std::ranges::count(fields, Field::none);
        if (count > bestCount) best = i;
        bestCount = std::max(bestCount, count);
    }
    return best;
}

} // namespace

std::optional<std::size_t> ClassTable::column(std::string_view title) const {
    const auto found = std::ranges::find(header(), folded(title), folded);
    return found == header().end() ? std::nullopt : std::optional<std::size_t>(found - header().begin());
}

bool isBlackboardGradeTitle(const std::string& title) {
    const std::size_t bar = title.rfind('|');
    return bar != std::string::npos && isDigits(trim(title.substr(bar + 1)));
}

ClassTable readClassTable(const fs::path& file) {
    std::vector<CsvRow> rows = readCsv(file);
    const auto isEmptyAtLeft = [](const CsvRow& row) { return trim(row.front()).empty(); };
    while (!rows.empty() && std::ranges::all_of(rows, isEmptyAtLeft)) {
        for (CsvRow& row : rows) row.erase(row.begin());
    }
    const std::optional<std::size_t> header = headerAmong(rows);
    if (!header) {
        throw std::runtime_error(file.string() + " has no column titled ID, Username, Name or Email." +
                                 (rows.empty() ? " It is empty." : " Its first row is: " + listed(rows.front()) + "."));
    }
    ClassTable table;
    table.platform = platformOf(rows, *header);
    table.roster.fileName = asUtf8(file.filename().string(), "CP1252");
    const std::vector<Field> fields = fieldsOf(rows[*header], table.platform);
    table.rows.push_back(rows[*header]);
    std::set<CsvRow> seen;
    for (std::size_t i = *header + 1; i < rows.size(); ++i) {
        const Enrolled student = studentIn(rows[i], fields);
        // Lists get pasted together. But without an id, two equal rows may be two people.
        if (rows[i] == table.header() || (!student.id.empty() && !seen.insert(rows[i]).second)) continue;
        table.rows.push_back(rows[i]);
        if (table.platform != Platform::folders && table.header().back().empty() && !trim(rows[i].back()).empty()) {
            throw std::runtime_error(fmt::format("{}: The row of {} has more cells than there are titles. Is a name "
                                                 "with a comma missing its quotes?",
                                                 file.string(), rows[i].front()));
        }
        // Canvas has rows such as "Points Possible" above the students.
        const bool isAboveStudents = table.platform == Platform::canvas && table.roster.rows.empty();
        if (student.id.empty() && (student.name.empty() || isAboveStudents)) continue;
        table.roster.rows.push_back(student);
        table.rowOfStudent.push_back(table.rows.size() - 1);
    }
    if (table.roster.rows.empty()) throw std::runtime_error(file.string() + " has titles, but no student.");
    return table;
}

} // namespace warpwise
