// The JSON of Gradescope and Classroom 50, in one file because the library is slow to compile.
#pragma once

#include "classroom/gradebook/roster.h"
#include "classroom/platforms/scorecard.h"

namespace warpwise {

struct Lateness {
    int days = 0;
    double share = 1; ///< What is left of the mark.
};

/// By the times in Gradescope's submission_metadata.json, and the assignment's late policy. The clock plays no part,
/// so that a regrade gives the same. Throws std::runtime_error if the times cannot be read.
Lateness latenessOnGradescope(const Assignment& assignment, std::string_view metadata);

/// Whose work it is. Throws std::runtime_error if that cannot be read.
std::vector<Enrolled> sendersOnGradescope(std::string_view metadata);

/// results.json. A card without a total gives a file without a score.
std::string gradescopeResults(const Scorecard& card, const Lateness& lateness);

/// result.json, for a card in whole points that has a total. `facts` describe the submission, as "commit" does.
std::string classroom50Result(const Scorecard& card, const std::map<std::string, std::string>& facts);

} // namespace warpwise
