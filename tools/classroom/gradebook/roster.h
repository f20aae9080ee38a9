// The list of a class, and which of its rows each handin belongs to.
#pragma once

#include "classroom/download/intake.h"
#include "classroom/gradebook/csv.h"

namespace warpwise {

/// One row of a roster or a gradebook. What it does not say is empty.
struct Enrolled {
    /// "Doe, Jane (4021)", for a message.
    std::string shown() const;

    std::string name;
    std::string id;            ///< The row's main id, or else its username or address.
    std::string canvasId;      ///< Only a Canvas export, or a column titled so, has it.
    std::string participantId; ///< Only a Moodle worksheet has it.
    std::string username;
    std::string email;
    std::vector<std::string> keys; ///< Every id, username and address in the row.
};

struct Matching {
    /// For each student, in the order given: an index into the roster's rows. No row is given twice.
    std::vector<std::optional<std::size_t>> rows;
    std::vector<std::size_t> absent; ///< The rows that no student matched, or may have matched.
    std::vector<Notice> notices;     ///< The students who match no row or several, and the absent.
};

struct Roster {
    /// By id, and then by name if no id speaks against it.
    Matching match(Platform platform, const std::vector<Identity>& students) const;

    /// Gives the matched handins their names and adds the notices. Returns those who sent nothing.
    std::vector<Enrolled> applyTo(Intake& intake) const;

    std::string fileName;
    std::vector<Enrolled> rows;
};

/// Any CSV with a column of ids, usernames, addresses or names. Throws std::runtime_error.
Roster loadRoster(const fs::path& file);

} // namespace warpwise
