// A scorecard for GitHub. Whatever a student or their program wrote stays text in each form.
#pragma once

#include "classroom/platforms/scorecard.h"

namespace warpwise {

/// Lines of which a runner takes none for a workflow command.
std::string inertLog(std::string_view text);

/// Every exercise's feedback and the total, as an inert log.
std::string logOf(const Scorecard& card);

/// A workflow command for each exercise that did not pass, which marks the line of its first mistake.
std::string annotationsFor(const Scorecard& card);

/// Markdown, for a step summary or a release. It keeps within the size that either allows.
std::string markdownSummary(const Scorecard& card);

std::string junitXml(const Scorecard& card);

} // namespace warpwise
