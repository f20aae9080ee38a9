#include "classroom/gradebook/roster.h"

#include <algorithm>
#include <set>

#include "classroom/gradebook/class_table.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Rows = std::set<std::size_t>;

/// From the surest way to tell a student to the least sure.
enum Evidence { sameId, sameIdButForZeros, sameMailbox, sameName, kindsOfEvidence };

std::string withoutLeadingZeros(const std::string& id) {
    return isDigits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : id;
}

/// The ids in the row that are of the kind which the download uses, as far as its title tells.
std::vector<std::string> idsFor(Platform platform, const Enrolled& row) {
    if (platform == Platform::moodle) return row.participantId.empty() ? CsvRow{} : CsvRow{row.participantId};
    if (platform == Platform::canvas && !row.canvasId.empty()) return {row.canvasId};
    if (platform == Platform::blackboard && !row.username.empty()) return {row.username};
    return row.keys;
}

/// A folder's name may be either an id or a name.
std::string nameOf(Platform platform, const Identity& student) {
    return folded(student.name.empty() && platform == Platform::folders ? student.id : student.name);
}

class Index {
public:
    Index(const Roster& roster, Platform platform) : platform_(platform) {
        for (std::size_t i = 0; i < roster.rows.size(); ++i) {
            const Enrolled& row = roster.rows[i];
            for (const std::string& id : idsFor(platform, row)) {
                add(sameId, asciiLower(id), i);
                add(sameIdButForZeros, withoutLeadingZeros(id), i);
                add(sameMailbox, asciiLower(id.substr(0, id.find('@'))), i);
            }
            // Each rotation, since the family name may come first or last, and may be several words.
            std::vector<std::string> words = foldedWords(row.name.substr(0, 200));
            for (std::size_t turn = 0; turn < words.size(); ++turn) {
                add(sameName, join(words, ""), i);
                std::ranges::rotate(words, words.begin() + 1);
            }
        }
    }

    Rows find(Evidence evidence, const Identity& student) const {
        const std::string key = evidence == sameName            ? nameOf(platform_, student)
                                : evidence == sameIdButForZeros ? withoutLeadingZeros(student.id)
                                                                : asciiLower(student.id);
        const auto found = rows_.find({evidence, key});
        return found == rows_.end() ? Rows{} : found->second;
    }

private:
    void add(Evidence evidence, const std::string& key, std::size_t row) {
        if (!key.empty()) rows_[{evidence, key}].insert(row);
    }

    Platform platform_;
    std::map<std::pair<Evidence, std::string>, Rows> rows_;
};

/// A column that is merely titled "ID" may hold student numbers, where Canvas's files carry Canvas's own. Then an equal
/// id is chance, and a different one says nothing.
bool sharesIds(const Roster& roster, const Index& index, Platform platform, const std::vector<Identity>& students) {
    const bool titleSaysSo = std::ranges::any_of(roster.rows, [&](const Enrolled& row) {
        return !(platform == Platform::canvas ? row.canvasId : row.username).empty();
    });
    if (platform == Platform::folders || platform == Platform::moodle || titleSaysSo) return true;
    std::size_t found = 0;
    for (const Identity& student : students) {
        Rows rows = index.find(sameIdButForZeros, student);
        rows.merge(index.find(sameMailbox, student));
        for (const std::size_t row : rows) {
            const bool lacksName = student.name.empty() || roster.rows[row].name.empty();
            if (lacksName || index.find(sameName, student).contains(row)) return true;
        }
        found += rows.empty() ? 0 : 1;
    }
    return found * 2 > students.size();
}

std::string shown(const Roster& roster, const Rows& rows) {
    std::vector<std::string> names;
    for (const std::size_t row : rows) names.push_back(roster.rows[row].shown());
    return listed(names);
}

} // namespace

std::string Enrolled::shown() const {
    return name.empty() || id.empty() ? name + id : name + " (" + id + ")";
}

Matching Roster::match(Platform platform, const std::vector<Identity>& students) const {
    const Index index(*this, platform);
    const bool comparesIds = sharesIds(*this, index, platform, students);

    struct Claim {
        Evidence evidence = sameName;
        Rows rows;
        std::string objection;
    };
    std::vector<Claim> claims(students.size());
    std::map<std::pair<std::size_t, Evidence>, int> claimsOnRow;
    for (std::size_t i = 0; i < students.size(); ++i) {
        Claim& claim = claims[i];
        for (int kind = comparesIds ? sameId : sameName; kind < kindsOfEvidence && claim.rows.empty(); ++kind) {
            claim.evidence = static_cast<Evidence>(kind);
            claim.rows = index.find(claim.evidence, students[i]);
        }
        if (claim.rows.size() != 1) {
            claim.objection = claim.rows.empty()
                                  ? "Matches no row of " + fileName
                                  : "Matches several rows of " + fileName + ": " + shown(*this, claim.rows);
        } else if (claim.evidence == sameName && comparesIds && platform != Platform::folders &&
                   !idsFor(platform, rows[*claim.rows.begin()]).empty()) {
            claim.objection = "Matches no row of " + fileName + ": " + shown(*this, claim.rows) +
                              " has the same name, but another id";
            claim.rows.clear();
        } else {
            ++claimsOnRow[{*claim.rows.begin(), claim.evidence}];
        }
    }

    Matching matching;
    Rows claimed;
    for (std::size_t i = 0; i < students.size(); ++i) {
        Claim& claim = claims[i];
        claimed.insert(claim.rows.begin(), claim.rows.end());
        if (claim.objection.empty()) {
            const auto& [strongest, count] = *claimsOnRow.lower_bound({*claim.rows.begin(), sameId});
            if (strongest.second != claim.evidence || count > 1) {
                claim.objection =
                    "Not matched, as another submission also fits " + shown(*this, claim.rows) + " in " + fileName;
            }
        }
        matching.rows.push_back(claim.objection.empty() ? std::optional(*claim.rows.begin()) : std::nullopt);
        if (!claim.objection.empty()) matching.notices.push_back({students[i].label, claim.objection + "."});
    }
    if (!comparesIds && std::ranges::any_of(rows, [](const Enrolled& row) { return !row.keys.empty(); })) {
        matching.notices.push_back({"", "The ids in " + fileName + " are not the download's, so names were compared."});
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (claimed.contains(row)) continue;
        matching.absent.push_back(row);
        matching.notices.push_back({"", rows[row].shown() + " is in " + fileName + ", but has no submission."});
    }
    return matching;
}

std::vector<Enrolled> Roster::applyTo(Intake& intake) const {
    std::vector<Identity> students;
    students.reserve(intake.handins.size());
    for (const Handin& handin : intake.handins) students.push_back(handin.student);
    const Matching matching = match(intake.platform, students);
    for (std::size_t i = 0; i < students.size(); ++i) {
        const std::optional<std::size_t> row = matching.rows[i];
        if (row && !rows[*row].name.empty()) intake.handins[i].student.name = rows[*row].name;
    }
    intake.notices.insert(intake.notices.end(), matching.notices.begin(), matching.notices.end());
    std::vector<Enrolled> absent;
    absent.reserve(matching.absent.size());
    for (const std::size_t row : matching.absent) absent.push_back(rows[row]);
    return absent;
}

Roster loadRoster(const fs::path& file) {
    return readClassTable(file).roster;
}

} // namespace warpwise
