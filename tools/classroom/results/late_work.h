// How late one student's answer is, from whatever the download and the lists say.
#pragma once

#include "classroom/assignment/lateness.h"
#include "classroom/people/class_list.h"

namespace warpwise {

class LateWork {
public:
    LateWork(const Assignment& assignment, const Intake& intake, bool listsHaveTimes);

    /// `extended` is a due date that the instructor has granted.
    DaysLate daysFor(const Member& member, const Answer& answer, const std::optional<Moment>& extended) const;

    /// If there is a late policy that cannot apply to anybody, why. Otherwise empty.
    std::string whyNobodyIsLate() const;

private:
    DaysLate daysByLists(const Member& member, const Answer& answer, const std::optional<Moment>& extended) const;
    DaysLate withoutTime(const Answer& answer, const std::string& why) const;
    DaysLate withOwnDates(DaysLate days, const ListedTimes& times, const Moment& submitted) const;

    const Assignment& assignment_;
    Platform platform_;
    bool listsHaveTimes_;
    bool marksLateWork_ = false; ///< Canvas does, if the assignment has a due date there.
};

} // namespace warpwise
