#include "classroom/people/groups.h"

#include <algorithm>
#include <set>

#include "classroom/gradebook/names.h"
#include "classroom/spelling.h"

namespace warpwise {
namespace {

using Groups = std::map<std::string, std::vector<std::size_t>>;

/// Moodle and Canvas have it in the place of a person's name, and the others in the place of a username.
std::string sentName(const Identity& sender, Platform platform) {
    return platform == Platform::moodle || platform == Platform::canvas ? sender.name : sender.id;
}

std::string withSpaces(const std::string& name) {
    return replaceAll(name, "_", " ");
}

std::string foldedName(const std::string& name) {
    return folded(name);
}

/// Those that the strictest comparison finds.
std::vector<std::string> groupsCalled(const std::string& name, const Groups& groups) {
    std::vector<std::string> found;
    if (folded(name).empty()) return found;
    for (const auto spelling : {withSpaces, foldedName, bareGroupName}) {
        for (const auto& [group, members] : groups) {
            if (spelling(group) == spelling(name)) found.push_back(group);
        }
        if (!found.empty()) break;
    }
    return found;
}

/// On Canvas, a group's work has the id of one of its members.
bool isOwnWork(const Identity& sender, const Enrolled& row, Platform platform) {
    if (platform == Platform::folders || platform == Platform::blackboard) return true;
    return std::ranges::any_of(row.names, [&](const std::string& name) { return isSameName(sender.name, name); }) &&
           std::ranges::none_of(row.groups,
                                [&](const std::string& group) { return folded(group) == folded(sender.name); });
}

} // namespace

std::map<std::size_t, Group> groupsAmong(const std::vector<Identity>& senders, Platform platform,
                                         const Roster& people) {
    Groups groups;
    for (std::size_t row = 0; row < people.rows.size(); ++row) {
        for (const std::string& group : people.rows[row].groups) groups[group].push_back(row);
    }
    const Matching matching = people.match(platform, senders);
    std::map<std::size_t, Group> found;
    std::map<std::size_t, int> handinsOfRow;
    for (std::size_t i = 0; i < senders.size(); ++i) {
        const std::optional<std::size_t> row = matching.rows[i];
        std::vector<std::string> names = groupsCalled(sentName(senders[i], platform), groups);
        if (row && isOwnWork(senders[i], people.rows[*row], platform)) names.clear();
        if (row && platform == Platform::canvas) {
            std::erase_if(names, [&](const std::string& name) { return std::ranges::count(groups[name], *row) == 0; });
        }
        if (names.size() == 1) found[i] = {names[0], groups[names[0]]};
        if (names.size() != 1 && row) ++handinsOfRow[*row];
    }
    for (const auto& [sender, group] : found) {
        for (const std::size_t row : group.members) ++handinsOfRow[row];
    }
    for (auto& [sender, group] : found) {
        std::erase_if(group.members, [&](std::size_t row) { return handinsOfRow[row] > 1; });
    }
    std::erase_if(found, [](const auto& entry) { return entry.second.members.empty(); });
    return found;
}

bool mayBeOthers(const Identity& sender, const Enrolled* row, Platform platform, bool comparesIds) {
    const std::string name = sentName(sender, platform);
    switch (platform) {
        case Platform::canvas:
            if (row != nullptr && !row->names.empty()) return !name.empty() && !row->canBeCalled(name);
            if (row == nullptr && (!comparesIds || name.empty())) return true;
            return looksLikeGroup(name) || name.find_first_of("0123456789") != std::string::npos;
        case Platform::moodle: return row == nullptr;
        case Platform::blackboard: return row == nullptr && sender.name.empty(); // A person's receipt has their name.
        case Platform::folders: return row == nullptr && looksLikeGroup(name);
    }
    return false;
}

} // namespace warpwise
