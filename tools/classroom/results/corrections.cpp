#include "classroom/results/corrections.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "classroom/gradebook/names.h"
#include "classroom/grading/marking.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Texts = std::vector<std::string>;
using Test = std::function<bool(const std::string&)>;

Texts idsOf(const Member& member) {
    Texts ids = member.listed.keys;
    ids.insert(ids.end(), {member.student.label, member.student.id});
    std::erase(ids, "");
    return ids;
}

/// A folder's name may be a person's.
Texts namesOf(const Member& member) {
    Texts names = member.listed.names;
    names.push_back(member.student.name.empty() ? member.student.label : member.student.name);
    if (member.handin != nullptr && member.group.empty()) names.push_back(member.handin->student.name);
    std::erase(names, "");
    return names;
}

/// Those whom a name in overrides.toml fits.
struct Named {
    std::size_t meanings() const { return students.size() + groups.size(); }

    std::set<std::size_t> everyone() const {
        std::set<std::size_t> all = students;
        for (const auto& [name, members] : groups) all.insert(members.begin(), members.end());
        return all;
    }

    std::set<std::size_t> students;
    std::map<std::string, std::set<std::size_t>> groups;
};

Named whoFits(const std::vector<Member>& members, const Test& isId, const Test& isName, const Test& isGroup) {
    Named named;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Member& member = members[i];
        if (std::ranges::any_of(idsOf(member), isId) || std::ranges::any_of(namesOf(member), isName)) {
            named.students.insert(i);
        }
        for (const std::string& group : member.listed.groups) {
            if (isGroup(group) || (group == member.group && isGroup(member.handin->student.label)))
                named.groups[group].insert(i);
        }
    }
    return named;
}

/// From the strictest comparison that fits anyone. A label names one student for certain.
Named whoIsCalled(const Override& entry, const std::vector<Member>& members) {
    const std::string& wanted = entry.student;
    const Test never = [](const std::string&) { return false; };
    const Test isSame = [&](const std::string& text) { return asciiLower(text) == asciiLower(wanted); };
    const Test isSameWords = [&](const std::string& text) { return folded(text) == folded(wanted); };
    const Test isId = [&](const std::string& id) {
        return plainId(id) == plainId(wanted) || mailboxOf(id) == plainId(wanted);
    };
    const Test isName = [&](const std::string& name) { return !isDigits(wanted) && isSameName(wanted, name); };
    const Test isShort = [&](const std::string& name) { return isShortFor(wanted, name); };
    const Test isBare = [&](const std::string& group) { return bareGroupName(group) == bareGroupName(wanted); };

    Named named;
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i].student.label == wanted && (!entry.isForGroup || members[i].listed.id.empty()))
            named.students.insert(i);
    }
    using Comparisons = std::vector<std::array<Test, 3>>;
    const Comparisons forGroup = {{never, never, isSame}, {never, never, isSameWords}, {never, never, isBare}};
    const Comparisons forAnyone = {{isSame, isName, isSame}, {isId, never, isSameWords}, {never, isShort, never}};
    for (const auto& [id, name, group] : entry.isForGroup ? forGroup : forAnyone) {
        if (named.meanings() == 0) named = whoFits(members, id, name, group);
    }
    return named;
}

double mostFor(const Override& entry, const Assignment& assignment) {
    for (const AssignedExercise& exercise : assignment.exercises) {
        if (exercise.unit.number() == entry.exercise) return exercise.points;
    }
    return assignment.totalPoints();
}

Notice noticeAbout(const Override& entry, const std::string& text) {
    return {"", entry.place() + ": " + text};
}

void holdBack(Corrections& corrections, const Override& entry, Named named, const std::vector<Member>& members) {
    const bool changesMark = entry.changesMark();
    const bool isStray = named.meanings() == 0;
    const Test isAlike = [&](const std::string& text) { return looksLike(entry.student, text); };
    if (isStray) named = whoFits(members, isAlike, isAlike, isAlike);
    Texts labels;
    for (const std::size_t i : named.everyone()) {
        labels.push_back(members[i].student.label);
        if (!changesMark) continue;
        corrections.ofMember[i].doubts[entry.exercise] =
            fmt::format("The override for \"{}\" in {}{} may be meant for them.", entry.student,
                        entry.line == 0 ? "" : fmt::format("line {} of ", entry.line), entry.file);
    }
    corrections.hasStray |= isStray && changesMark;
    std::string text = fmt::format("\"{}\" matches {}, so this override is not applied.", entry.student,
                                   isStray ? "nobody" : "several students");
    if (isStray && changesMark) text += " No mark is for upload until you mend it or take it out.";
    text +=
        " Write the student as grades.csv does" + (labels.empty() ? "." : ": " + shortened(listed(labels), 300) + ".");
    corrections.notices.push_back(noticeAbout(entry, text));
}

void merge(Correction& correction, const Override& entry) {
    Override& merged = correction.overrides[entry.exercise];
    if (entry.points) merged.points = roundedMark(*entry.points);
    if (entry.daysLate) merged.daysLate = entry.daysLate;
    if (entry.extraDays) merged.extraDays = entry.extraDays;
    if (entry.due) merged.due = entry.due;
    for (const auto& [item, points] : entry.rubric) merged.rubric[item] = points;
    merged.comment = trim(merged.comment + "\n" + entry.comment);
}

} // namespace

Corrections correctionsFor(const std::vector<Override>& overrides, const std::vector<Member>& members,
                           const Assignment& assignment) {
    Corrections corrections{std::vector<Correction>(members.size()), {}};
    std::vector<std::pair<const Override*, Named>> settled;
    for (const Override& entry : overrides) {
        const Named named = whoIsCalled(entry, members);
        if (named.meanings() == 1) {
            settled.emplace_back(&entry, named);
        } else {
            holdBack(corrections, entry, named, members);
        }
    }
    // A member's own override comes after their group's, and so has the last word.
    std::ranges::stable_sort(settled, {}, [](const auto& pair) { return pair.second.groups.empty(); });
    std::set<std::tuple<std::set<std::size_t>, std::string, bool>> alreadySet;
    for (const auto& [entry, named] : settled) {
        const bool replacesPoints =
            entry->points && !alreadySet.emplace(named.everyone(), entry->exercise, true).second;
        const bool replacesDays =
            entry->daysLate && !alreadySet.emplace(named.everyone(), entry->exercise, false).second;
        if (replacesPoints || replacesDays) {
            corrections.notices.push_back(
                noticeAbout(*entry, "This replaces what an earlier override set for " + entry->student + "."));
        }
        if (const double most = mostFor(*entry, assignment); entry->points > most) {
            corrections.notices.push_back(
                noticeAbout(*entry, fmt::format("{} gets {} points, which is more than the full {}.", entry->student,
                                                markText(entry->points.value_or(0)), markText(most))));
        }
        for (const std::size_t i : named.everyone()) merge(corrections.ofMember[i], *entry);
    }
    return corrections;
}

} // namespace warpwise
