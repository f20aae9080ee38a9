// Which variants each student was given. They are drawn from the assignment's seed and then kept in variants.json, so
// that no later change to a list or to the parameters takes a task away from someone who is working on it.
#pragma once

#include "classroom/gradebook/roster.h"
#include "classroom/variants/parameters.h"

namespace warpwise {

struct Draw {
    Enrolled person;
    std::string owner;                      ///< What the draw was made from: an id, or a group's name.
    std::map<std::string, Choices> choices; ///< By the name of the unit.
};

class Draws {
public:
    /// None if the assignment has no variants, or none have been drawn. Throws std::runtime_error for a damaged file.
    explicit Draws(const Assignment& assignment);

    /// Draws for those on the roster who are new, and for everybody the exercises that are. Returns each row's draw.
    std::vector<const Draw*> extend(const Roster& roster, const std::string& secret);
    void save() const;

    const std::vector<Draw>& all() const { return draws_; }
    bool covers(const AssignedExercise& exercise) const;
    /// For each of the people, their draw, or their group's if they bear its name. Null if there is none.
    std::vector<const Draw*> of(const std::vector<Enrolled>& people) const;

    /// Brings every variant that was drawn up to date. An autograder has no solutions, and takes them as they came.
    void makeAll(const Installation& installation) const;
    Unit unitOf(const AssignedExercise& exercise, const Draw& draw) const;
    /// Those that were drawn, each once.
    std::map<Choices, Unit> unitsOf(const AssignedExercise& exercise) const;
    /// With that draw's unit in place of its own, and the other variants as its rivals.
    AssignedExercise exerciseFor(const AssignedExercise& exercise, const Draw& draw) const;

    fs::path file() const { return assignment_.folder / "variants.json"; }
    fs::path store() const { return assignment_.variantsFolder(); }

private:
    std::vector<std::optional<std::size_t>> placesOf(const std::vector<Enrolled>& people) const;
    std::string ownerOf(const Enrolled& person) const;

    const Assignment& assignment_;
    std::vector<Draw> draws_;
};

} // namespace warpwise
