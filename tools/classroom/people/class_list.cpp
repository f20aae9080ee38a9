#include "classroom/people/class_list.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "classroom/gradebook/names.h"
#include "classroom/people/groups.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

/// With the id by which the download's platform knows the person.
Identity identityOf(const Enrolled& person, Platform platform) {
    if (platform == Platform::canvas) return {person.shown(), person.canvasId, person.name};
    if (platform == Platform::moodle) return {person.shown(), person.participantId, person.name};
    const std::string& id = platform == Platform::blackboard && !person.username.empty() ? person.username : person.id;
    return {id.empty() ? person.name : id, id, person.name};
}

class Lister {
public:
    Lister(const ClassLists& lists, const Assignment& assignment, const Intake& intake)
        : lists_(lists), intake_(intake), enrolment_(enrolmentOf(lists, assignment, intake)) {}

    ClassList list() {
        list_.hasTimes = enrolment_.hasTimes;
        list_.notices = enrolment_.notices;
        addSenders(addGroups());
        for (std::size_t row = 0; row < people().size() && enrolment_.listsEveryone; ++row) {
            if (!handinOf_.contains(row)) addWithoutHandin(row);
        }
        std::ranges::stable_sort(list_.members, {}, [](const Member& member) { return member.student.label; });
        return std::move(list_);
    }

private:
    const std::vector<Enrolled>& people() const { return enrolment_.people.rows; }

    static std::vector<Identity> sendersOf(const std::vector<const Handin*>& handins) {
        std::vector<Identity> senders;
        senders.reserve(handins.size());
        for (const Handin* handin : handins) senders.push_back(handin->student);
        return senders;
    }

    Member& add(std::size_t row, const Identity& student, const Handin* handin) {
        Member& member = list_.members.emplace_back(Member{student, people()[row], handin});
        if (handin != nullptr) handinOf_[row] = handin;
        if (enrolment_.gradebookRows.contains(row)) {
            member.gradebookRow = enrolment_.gradebookRows.at(row);
        } else if (lists_.gradebook) {
            list_.notices.push_back(
                {student.label, "Matches no row of " + lists_.gradebook->table().roster.fileName + "."});
        }
        if (lists_.roster && handin != nullptr && row >= enrolment_.onRoster) {
            list_.notices.push_back({student.label, "Matches no row of " + lists_.roster->roster.fileName + "."});
        }
        return member;
    }

    /// Returns the other handins.
    std::vector<const Handin*> addGroups() {
        std::vector<const Handin*> handins;
        handins.reserve(intake_.handins.size());
        for (const Handin& handin : intake_.handins) handins.push_back(&handin);
        for (const auto& [place, group] : groupsAmong(sendersOf(handins), intake_.platform, enrolment_.people)) {
            // A list of times may name only the member who sent it.
            const auto timed = std::ranges::find_if(
                group.members, [&](std::size_t row) { return !people()[row].times.submitted.empty(); });
            for (const std::size_t row : group.members) {
                Member& member = add(row, identityOf(people()[row], intake_.platform), handins[place]);
                member.group = group.name;
                if (member.listed.times.submitted.empty() && timed != group.members.end()) {
                    member.listed.times.submitted = people()[*timed].times.submitted;
                }
            }
            groupsThatSent_.insert(group.name);
            handins[place] = nullptr;
        }
        std::erase(handins, nullptr);
        return handins;
    }

    void addSenders(const std::vector<const Handin*>& handins) {
        const Matching matching = enrolment_.people.match(intake_.platform, sendersOf(handins));
        absent_.insert(matching.absent.begin(), matching.absent.end());
        if (enrolment_.listsEveryone) {
            list_.notices.insert(list_.notices.end(), matching.notices.begin(), matching.notices.end());
        }
        for (std::size_t i = 0; i < handins.size(); ++i) {
            Identity sender = handins[i]->student;
            std::optional<std::size_t> row = matching.rows[i];
            if (row && handinOf_.contains(*row)) row.reset();
            const Enrolled* person = row ? &people()[*row] : nullptr;
            if (mayBeOthers(sender, person, intake_.platform, matching.comparesIds)) unsettled_.push_back(sender.label);
            if (!row) {
                list_.members.push_back({.student = sender, .handin = handins[i]});
                continue;
            }
            if (!person->name.empty()) sender.name = person->name;
            Member& member = add(*row, sender, handins[i]);
            for (const std::string& group : person->groups) {
                sendersIn_[group].push_back(sender.label);
                // Older Moodles give each member a copy, named GROUP-NAME.
                if (intake_.platform == Platform::moodle &&
                    sender.label.starts_with(replaceAll(group, "_", " ") + "-")) {
                    member.group = group;
                }
            }
        }
    }

    void addWithoutHandin(std::size_t row) {
        const Enrolled& person = people()[row];
        const std::string doubt = doubtAbout(row);
        Member& member = add(row, identityOf(person, intake_.platform), nullptr);
        member.doubt = doubt;
        member.getsMark = row < enrolment_.onRoster || (!doubt.empty() && absent_.contains(row));
        if (!doubt.empty()) return;
        const Roster& source = row < enrolment_.onRoster && lists_.roster ? lists_.roster->roster : enrolment_.people;
        list_.notices.push_back({"", person.shown() + " is in " + source.fileName + ", but has no submission."});
    }

    std::string doubtAbout(std::size_t row) const {
        const Enrolled& person = people()[row];
        if (!absent_.contains(row)) return "A submission may be theirs, but fits somebody else as well.";
        // Where work goes by a username, one sender from each group suggests that each sent for the rest.
        const bool isOneForEach =
            (intake_.platform == Platform::folders || intake_.platform == Platform::blackboard) &&
            groupsThatSent_.empty() &&
            std::ranges::all_of(sendersIn_, [](const auto& entry) { return entry.second.size() == 1; });
        for (const std::string& group : person.groups) {
            if (groupsThatSent_.contains(group)) return "More than one submission could be theirs or their group's.";
            if (isOneForEach && sendersIn_.contains(group)) {
                return fmt::format("{} is in {} too, and may have sent the work for both. If so, give that submission "
                                   "the group's name.",
                                   sendersIn_.at(group).front(), group);
            }
        }
        if (!unsettled_.empty()) {
            return fmt::format("They sent nothing under their own name, but may have a part in {}. For groups, give a "
                               "ROSTER= with a column Group that has the download's names.",
                               shortened(listed(unsettled_), 200));
        }
        if (!person.times.submitted.empty() && row < enrolment_.onRoster && parseMoment(person.times.submitted)) {
            return "They are listed as having submitted, but the download has nothing of theirs.";
        }
        return isListedTwice(row) ? "The roster and the gradebook may name them differently: give both the same id."
                                  : "";
    }

    /// Whether a roster's row that the gradebook lacks may be a sender whom only the gradebook has.
    bool isListedTwice(std::size_t row) const {
        if (enrolment_.gradebookRows.contains(row)) return false;
        const std::string& name = people()[row].name;
        return std::ranges::any_of(handinOf_, [&](const auto& entry) {
            const std::string& other = people()[entry.first].name;
            return entry.first >= enrolment_.onRoster && (name.empty() || other.empty() || looksLike(name, other));
        });
    }

    const ClassLists& lists_;
    const Intake& intake_;
    const Enrolment enrolment_;
    ClassList list_;
    std::map<std::size_t, const Handin*> handinOf_; ///< By a person's row.
    std::set<std::size_t> absent_;                  ///< The rows that no sender fits.
    std::set<std::string> groupsThatSent_;
    std::map<std::string, std::vector<std::string>> sendersIn_; ///< Each group's members who sent work of their own.
    std::vector<std::string> unsettled_;                        ///< Senders who may stand for others.
};

} // namespace

ClassList classListOf(const ClassLists& lists, const Assignment& assignment, const Intake& intake) {
    return Lister(lists, assignment, intake).list();
}

} // namespace warpwise
