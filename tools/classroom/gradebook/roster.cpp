#include "classroom/gradebook/roster.h"

#include <algorithm>
#include <set>

#include "classroom/gradebook/names.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Rows = std::set<std::size_t>;

/// From the surest way to tell a student to the least sure.
enum Clue { sameId, sameIdButForZeros, sameMailbox, sameName, kindsOfClue };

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
        const bool hasCanvasIds =
            platform == Platform::canvas &&
            std::ranges::any_of(roster.rows, [](const Enrolled& row) { return !row.canvasId.empty(); });
        for (std::size_t i = 0; i < roster.rows.size(); ++i) {
            const Enrolled& row = roster.rows[i];
            for (const std::string& id : hasCanvasIds ? CsvRow{row.canvasId} : idsFor(platform, row)) {
                add(sameId, asciiLower(id), i);
                add(sameIdButForZeros, plainId(id), i);
                add(sameMailbox, asciiLower(id.substr(0, id.find('@'))), i);
            }
            for (const std::string& name : row.names) {
                for (const std::string& rotation : rotationsOf(name)) add(sameName, rotation, i);
            }
        }
    }

    Rows find(Clue clue, const Identity& student) const {
        const std::string key = clue == sameName            ? nameOf(platform_, student)
                                : clue == sameIdButForZeros ? plainId(student.id)
                                                            : asciiLower(student.id);
        const auto found = rows_.find({clue, key});
        return found == rows_.end() ? Rows{} : found->second;
    }

private:
    void add(Clue clue, const std::string& key, std::size_t row) {
        if (!key.empty()) rows_[{clue, key}].insert(row);
    }

    Platform platform_;
    std::map<std::pair<Clue, std::string>, Rows> rows_;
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

/// Moodle numbers groups and participants apart, so a group's number may well be some participant's too. The name tells
/// which it is. Under blind marking, all have one name.
bool isParticipant(const Identity& sender, const Enrolled& row, const std::vector<Identity>& senders) {
    const std::string name = folded(sender.name);
    const bool isBlind = contains(name, "particip") || contains(name, "teilnehm") ||
                         (senders.size() > 1 && std::ranges::all_of(senders, [&](const Identity& other) {
                              return other.name == sender.name;
                          }));
    return name.empty() || isBlind || row.canBeCalled(sender.name);
}

/// The ways in which two lists can show the same person, the surest first.
std::vector<CsvRow> linksOf(const Enrolled& row) {
    std::vector<CsvRow> links(4);
    if (!row.canvasId.empty()) links[0].push_back("canvas " + row.canvasId);
    if (!row.participantId.empty()) links[0].push_back("moodle " + row.participantId);
    for (const std::string& key : row.keys) {
        links[1].push_back(plainId(key));
        links[2].push_back(mailboxOf(key));
    }
    links[3] = rotationsOf(row.name);
    return links;
}

/// Two lists' numbers may be of different kinds, and equal by chance.
bool canBeOnePerson(const Enrolled& one, const Enrolled& other, const std::string& link) {
    const auto differ = [](const std::string& a, const std::string& b) { return !a.empty() && !b.empty() && a != b; };
    if (differ(one.canvasId, other.canvasId) || differ(one.participantId, other.participantId)) return false;
    return !isDigits(link) || one.name.empty() || other.name.empty() || looksLike(one.name, other.name);
}

} // namespace

bool Enrolled::canBeCalled(const std::string& sent) const {
    return names.empty() ||
           std::ranges::any_of(names, [&](const std::string& listed) { return canBeNameOf(sent, listed); });
}

std::string Enrolled::shown() const {
    return name.empty() || id.empty() ? name + id : name + " (" + id + ")";
}

Matching Roster::match(Platform platform, const std::vector<Identity>& students) const {
    const Index index(*this, platform);
    const bool comparesIds = sharesIds(*this, index, platform, students);

    struct Claim {
        Clue clue = sameName;
        Rows rows;
        std::string objection;
    };
    std::vector<Claim> claims(students.size());
    std::map<std::pair<std::size_t, Clue>, int> claimsOnRow;
    for (std::size_t i = 0; i < students.size(); ++i) {
        Claim& claim = claims[i];
        for (int kind = comparesIds ? sameId : sameName; kind < kindsOfClue && claim.rows.empty(); ++kind) {
            claim.clue = static_cast<Clue>(kind);
            claim.rows = index.find(claim.clue, students[i]);
        }
        if (claim.rows.size() != 1) {
            claim.objection = claim.rows.empty()
                                  ? "Matches no row of " + fileName
                                  : "Matches several rows of " + fileName + ": " + shown(*this, claim.rows);
        } else if (claim.clue == sameName && comparesIds && platform != Platform::folders &&
                   !idsFor(platform, rows[*claim.rows.begin()]).empty()) {
            claim.objection = "Matches no row of " + fileName + ": " + shown(*this, claim.rows) +
                              " has the same name, but another id";
            claim.rows.clear();
        } else if (platform == Platform::moodle && claim.clue != sameName &&
                   !isParticipant(students[i], rows[*claim.rows.begin()], students)) {
            claim.objection = "Matches no row of " + fileName + ": " + shown(*this, claim.rows) +
                              " has the same number, but another name";
            claim.rows.clear();
        } else {
            ++claimsOnRow[{*claim.rows.begin(), claim.clue}];
        }
    }

    Matching matching;
    matching.comparesIds = comparesIds;
    Rows claimed;
    for (std::size_t i = 0; i < students.size(); ++i) {
        Claim& claim = claims[i];
        claimed.insert(claim.rows.begin(), claim.rows.end());
        if (claim.objection.empty()) {
            const auto& [strongest, count] = *claimsOnRow.lower_bound({*claim.rows.begin(), sameId});
            if (strongest.second != claim.clue || count > 1) {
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
        if (!claimed.contains(row)) matching.absent.push_back(row);
    }
    return matching;
}

std::vector<std::optional<std::size_t>> Roster::rowsFor(const Roster& other) const {
    std::map<std::pair<std::size_t, std::string>, Rows> index;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::vector<CsvRow> links = linksOf(rows[row]);
        for (std::size_t kind = 0; kind < links.size(); ++kind) {
            for (const std::string& link : links[kind]) index[{kind, link}].insert(row);
        }
    }
    // For each row, those who fit only it, by the kind of their link.
    std::map<std::size_t, std::map<std::size_t, Rows>> claims;
    for (std::size_t i = 0; i < other.rows.size(); ++i) {
        const std::vector<CsvRow> links = linksOf(other.rows[i]);
        Rows found;
        for (std::size_t kind = 0; kind < links.size() && found.empty(); ++kind) {
            for (const std::string& link : links[kind]) {
                for (const std::size_t row : index[{kind, link}]) {
                    if (canBeOnePerson(rows[row], other.rows[i], link)) found.insert(row);
                }
            }
            if (found.size() == 1) claims[*found.begin()][kind].insert(i);
        }
    }
    std::vector<std::optional<std::size_t>> same(other.rows.size());
    for (const auto& [row, byKind] : claims) {
        const Rows& surest = byKind.begin()->second;
        if (surest.size() == 1) same[*surest.begin()] = row;
    }
    return same;
}

} // namespace warpwise
