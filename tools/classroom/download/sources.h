// Tells which exercise each of a student's files answers, from its name, its folder and the functions that it defines.
#pragma once

#include <set>

#include "classroom/download/sent_files.h"

namespace warpwise {

/// What an exercise's answer is known by.
struct Wanted {
    const AssignedExercise* exercise;
    std::vector<std::string> functions;
    std::set<std::string>
        handedOut; ///< The code of its skeleton and its lesson's programs, without comments or spaces.
    bool isLab = false;
};

std::vector<Wanted> wantedBy(const Assignment& assignment);

/// How a file shows what it answers, from the weakest sign to the strongest.
enum class Sign { nameAlone, function, alteredName, nameInOtherCase, name };

struct Candidate {
    const SentFile* file;
    const AssignedExercise* exercise;
    Sign sign;
    bool isInPlace; ///< In the exercise's own folder.
    bool isStarted; ///< It has code, other than what was handed out.
};

/// What may be an answer or stand for one, but cannot be graded as it is.
struct Suspect {
    const SentFile* file;
    std::vector<const AssignedExercise*> exercises;
    std::string problem; ///< It continues the file's path: "is not source code".
};

struct Survey {
    std::vector<Candidate> candidates;
    std::vector<Suspect> suspects;
};

Survey surveySources(const Assignment& assignment, const std::vector<Wanted>& wanted, const SentFiles& sent);

/// Those that a file of this name seems to be meant for.
std::vector<const AssignedExercise*> exercisesNamedBy(const Assignment& assignment, const std::string& name);

/// The number of the exercise in whose folder the file lies, at any depth. It need not be assigned.
std::string exerciseAround(const Assignment& assignment, const SentFile& file);

/// What came with the exercises, a lab's given files among it, and in a checkout the whole of those that are not
/// assigned.
bool isCourseFile(const Assignment& assignment, const SentFile& file, bool isInCheckout);

/// Under .skeleton, lessons or solutions.
bool liesInCourseFolder(const SentFile& file);

} // namespace warpwise
