#include "classroom/results/late_work.h"

#include <algorithm>

#include <fmt/format.h>

#include "classroom/spelling.h"

namespace warpwise {
namespace {

namespace chrono = std::chrono;

std::string unclear(const char* what, const std::string& cell, const UnclearDate& reason) {
    return fmt::format("Its {}, \"{}\", {}.", what, shortened(cell, 100), reason.what());
}

} // namespace

LateWork::LateWork(const Assignment& assignment, const Intake& intake, bool listsHaveTimes)
    : assignment_(assignment), platform_(intake.platform), listsHaveTimes_(listsHaveTimes) {
    for (const Handin& handin : intake.handins) {
        for (const auto& [number, answer] : handin.answers) marksLateWork_ |= answer.isMarkedLate;
    }
}

std::string LateWork::whyNobodyIsLate() const {
    if (assignment_.shareAfter(DaysLate::anyNumber) == 1 || platform_ == Platform::canvas) return "";
    if (!assignment_.due) return "The assignment has a late policy but no due date, so nobody counts as late.";
    if (platform_ != Platform::folders || listsHaveTimes_) return "";
    return "Folders do not say when work came in, so nobody counts as late. Give the times with TIMES=, or days_late "
           "in overrides.toml for those who were.";
}

DaysLate LateWork::daysFor(const Member& member, const Answer& answer, const std::optional<Moment>& extended) const {
    DaysLate days = daysByLists(member, answer, extended);
    if (extended && days.most == DaysLate::anyNumber) days.least = 0;
    return days;
}

DaysLate LateWork::daysByLists(const Member& member, const Answer& answer,
                               const std::optional<Moment>& extended) const {
    if (!assignment_.due)
        return answer.isMarkedLate ? withoutTime(answer, "The assignment has no due date to count from.") : DaysLate{};
    const ListedTimes& times = member.listed.times;
    if (!answer.submitted && times.submitted.empty()) {
        if (platform_ == Platform::folders && !listsHaveTimes_) return {};
        if (listsHaveTimes_) return withoutTime(answer, "No list gives its time of submission.");
        return withoutTime(
            answer, platform_ == Platform::canvas
                        ? "Canvas does not say by how much it is late. Give its Late Assignments report as TIMES=."
                        : "The download does not say when it came in. Give the grading worksheet as GRADEBOOK=.");
    }
    try {
        const Moment submitted = answer.submitted ? *answer.submitted : readMoment(times.submitted);
        DaysLate days =
            withOwnDates(daysLate(assignment_, extended.value_or(*assignment_.due), submitted), times, submitted);
        if (!marksLateWork_ || answer.isMarkedLate) return days;
        if (days.least == 0) return {};
        return {0, days.most, "It came after the due date, but Canvas does not call it late, as after an extension."};
    } catch (const UnclearDate& reason) {
        return withoutTime(answer, unclear("time of submission", times.submitted, reason));
    }
}

DaysLate LateWork::withoutTime(const Answer& answer, const std::string& why) const {
    if (platform_ == Platform::canvas && !answer.isMarkedLate) return {};
    return {answer.isMarkedLate && assignment_.late.grace.count() == 0 ? 1 : 0, DaysLate::anyNumber, why};
}

/// A student's own due date or extension counts where it is later than the assignment's.
DaysLate LateWork::withOwnDates(DaysLate days, const ListedTimes& times, const Moment& submitted) const {
    if (days.most == 0) return days;
    if (times.mayHaveOwnDue) {
        days = {0, days.most, "The worksheet has dates that may be their own due date. Download it in English."};
    }
    for (const std::string& cell : {times.due, times.extension}) {
        if (cell.empty()) continue;
        try {
            Moment due = readMoment(cell);
            DaysLate own = daysLate(assignment_, due, submitted);
            if (due.isBareDate) {
                due.clock = chrono::floor<chrono::days>(due.clock);
                if (assignment_.due && due.clock <= assignment_.due->clock) continue;
                own.most = daysLate(assignment_, due, submitted).most;
                own.doubt = "Their own due date, " + cell + ", has no time of day.";
            }
            if (own.least < days.least || own.most < days.most) days.doubt = own.doubt.empty() ? days.doubt : own.doubt;
            days.least = std::min(days.least, own.least);
            days.most = std::min(days.most, own.most);
        } catch (const UnclearDate& reason) {
            days = {0, days.most, unclear("own due date", cell, reason)};
        }
    }
    return days;
}

} // namespace warpwise
