#include "classroom/people/known_people.h"

#include <nlohmann/json.hpp>

#include "classroom/spelling.h"

namespace warpwise {

Enrolled personOf(const Member& member, Platform platform) {
    const Identity& student = member.student;
    Enrolled person = member.listed;
    std::erase(person.keys, std::exchange(person.participantId, ""));
    if (person.name.empty()) person.name = student.name;
    // A folder may be named after a person.
    if (person.name.empty() && platform == Platform::folders && !isDigits(student.id)) person.name = student.id;
    if (platform == Platform::canvas && member.group.empty()) person.canvasId = student.id;
    if (platform != Platform::moodle && person.keys.empty() && !student.id.empty()) person.keys = {student.id};
    return person;
}

nlohmann::json jsonOfPerson(const Enrolled& person) {
    return {{"name", person.name}, {"canvas_id", person.canvasId}, {"keys", person.keys}, {"groups", person.groups}};
}

Enrolled personInJson(const nlohmann::json& json) {
    Enrolled person;
    json.at("name").get_to(person.name);
    json.at("canvas_id").get_to(person.canvasId);
    json.at("keys").get_to(person.keys);
    json.at("groups").get_to(person.groups);
    return person;
}

} // namespace warpwise
