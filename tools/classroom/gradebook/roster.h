// The list of a class, and which of its rows each handin belongs to.
#pragma once

#include "classroom/download/intake.h"
#include "classroom/gradebook/csv.h"

namespace warpwise {

/// The cells that say when, as they were written.
struct ListedTimes {
    std::string submitted;
    std::string due;
    std::string extension = {};
    bool mayHaveOwnDue = false; ///< The row has dates whose titles are in an unknown language.
};

/// One row of a roster or a gradebook. What it does not say is empty.
struct Enrolled {
    /// "Doe, Jane (4021)", for a message.
    std::string shown() const;

    /// Whether a name in the download can be this person's. Any can, if the row has none.
    bool canBeCalled(const std::string& sent) const;

    std::string name;
    std::string id;            ///< The row's main id, or else its username or address.
    std::string canvasId;      ///< Only a Canvas export, or a column titled so, has it.
    std::string participantId; ///< Only a Moodle worksheet has it.
    std::string username;
    std::string email;
    std::vector<std::string> keys;  ///< Every id, username and address in the row.
    std::vector<std::string> names; ///< As each list spells it.
    std::vector<std::string> groups;
    ListedTimes times;
    std::string assignment; ///< In a report that covers several.
};

struct Matching {
    /// For each student, in the order given: an index into the roster's rows. No row is given twice.
    std::vector<std::optional<std::size_t>> rows;
    std::vector<std::size_t> absent; ///< The rows that no student matched, or may have matched.
    std::vector<Notice> notices;     ///< The students who match no row or several.
    bool comparesIds = true;         ///< Otherwise the list's ids are of another kind than the download's.
};

struct Roster {
    /// By id, and then by name if no id speaks against it.
    Matching match(Platform platform, const std::vector<Identity>& students) const;

    /// For each row of the other list, the row of this one that is the same person. No row is given twice.
    std::vector<std::optional<std::size_t>> rowsFor(const Roster& other) const;

    std::string fileName;
    std::vector<Enrolled> rows;
};

} // namespace warpwise
