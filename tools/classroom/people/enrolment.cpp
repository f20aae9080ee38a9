#include "classroom/people/enrolment.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

void absorb(Enrolled& person, const Enrolled& row) {
    for (const auto field : {&Enrolled::name, &Enrolled::id, &Enrolled::email}) {
        if ((person.*field).empty()) person.*field = row.*field;
    }
    // The platform's export comes later, and knows its own ids best.
    for (const auto field : {&Enrolled::canvasId, &Enrolled::participantId, &Enrolled::username}) {
        if (!(row.*field).empty()) person.*field = row.*field;
    }
    for (const auto field : {&Enrolled::keys, &Enrolled::names, &Enrolled::groups}) {
        for (const std::string& value : row.*field) {
            if (std::ranges::count(person.*field, value) == 0) (person.*field).push_back(value);
        }
    }
    if (!row.times.submitted.empty()) person.times = row.times;
}

/// A list may have a row for each of a student's groups, sections or attempts.
Roster withOneRowEach(const Roster& list) {
    Roster merged{list.fileName, {}};
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Enrolled& row : list.rows) {
        const auto [place, isNew] = places.emplace(std::pair(row.id, row.name), merged.rows.size());
        if (isNew || row.id.empty()) {
            merged.rows.push_back(row);
            continue;
        }
        Enrolled& person = merged.rows[place->second];
        const std::string earlier = person.times.submitted;
        absorb(person, row);
        if (!earlier.empty() && earlier != person.times.submitted) person.times.submitted += " or " + earlier;
    }
    return merged;
}

Roster listIn(ClassTable table, const Intake& intake) {
    std::vector<std::string> senders;
    for (const Handin& handin : intake.handins) {
        if (!folded(handin.student.name).empty()) senders.push_back(handin.student.name);
    }
    findGroupColumn(table, senders);
    return table.roster;
}

/// Canvas's report of late work covers the whole course.
Roster rowsAbout(Roster list, const std::string& title) {
    std::set<std::string> titles;
    for (const Enrolled& row : list.rows) titles.insert(row.assignment);
    titles.erase("");
    std::erase_if(list.rows, [&](const Enrolled& row) {
        return !row.assignment.empty() && folded(row.assignment) != folded(title);
    });
    if (!list.rows.empty()) return withOneRowEach(list);
    throw std::runtime_error(fmt::format("{} has no row about \"{}\", only about {}. If it is one of those, give "
                                         "GRADEBOOK= and COLUMN= too. If nobody was late, leave this file out.",
                                         list.fileName, trim(title), listed({titles.begin(), titles.end()})));
}

/// Returns the place of each of the list's rows among the people.
std::vector<std::size_t> add(Roster& people, const Roster& list) {
    const std::vector<std::optional<std::size_t>> same = people.rowsFor(list);
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < same.size(); ++i) {
        places.push_back(same[i].value_or(people.rows.size()));
        if (!same[i]) people.rows.push_back(list.rows[i]);
        absorb(people.rows[places.back()], list.rows[i]);
    }
    if (people.fileName != list.fileName) people.fileName += (people.fileName.empty() ? "" : " or ") + list.fileName;
    return places;
}

bool hasTimes(const ClassTable& table) {
    return table.worksheet.submitted ||
           std::ranges::any_of(table.roster.rows, [](const Enrolled& row) { return !row.times.submitted.empty(); });
}

} // namespace

Enrolment enrolmentOf(const ClassLists& lists, const Assignment& assignment, const Intake& intake) {
    Enrolment enrolment;
    enrolment.listsEveryone = lists.roster || lists.gradebook;
    const bool namesColumn = lists.gradebook && lists.gradebook->table().platform != Platform::moodle;
    const std::string& title = namesColumn ? lists.gradebook->column().name : assignment.name;
    if (lists.roster) {
        const Roster list = listIn(*lists.roster, intake);
        add(enrolment.people, hasTimes(*lists.roster) ? rowsAbout(list, title) : withOneRowEach(list));
        enrolment.onRoster = enrolment.people.rows.size();
        enrolment.hasTimes = hasTimes(*lists.roster);
    }
    if (lists.gradebook) {
        const std::vector<std::size_t> places = add(enrolment.people, listIn(lists.gradebook->table(), intake));
        for (std::size_t row = 0; row < places.size(); ++row) enrolment.gradebookRows[places[row]] = row;
        enrolment.hasTimes |= hasTimes(lists.gradebook->table());
    }
    if (!lists.times) return enrolment;
    if (!hasTimes(*lists.times)) {
        throw std::runtime_error("TIMES=" + lists.times->roster.fileName +
                                 " has no times in a column titled Submitted.");
    }
    enrolment.hasTimes = true;
    const Roster times = rowsAbout(listIn(*lists.times, intake), title);
    if (!enrolment.listsEveryone) {
        add(enrolment.people, times);
        return enrolment;
    }
    const std::vector<std::optional<std::size_t>> same = enrolment.people.rowsFor(times);
    for (std::size_t i = 0; i < same.size(); ++i) {
        if (const std::optional<std::size_t> place = same[i]) {
            absorb(enrolment.people.rows[*place], times.rows[i]);
        } else {
            enrolment.notices.push_back(
                {"", fmt::format("{} is in {}, but fits no one row of {}.", times.rows[i].shown(), times.fileName,
                                 enrolment.people.fileName)});
        }
    }
    return enrolment;
}

} // namespace warpwise
