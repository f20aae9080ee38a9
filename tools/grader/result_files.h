// Compares a file that a lab's program wrote with the one that was expected.
#pragma once

#include <optional>
#include <string>

#include "grader/course/lab.h"

namespace warpwise {

bool isPlainText(const std::string& bytes);

/// The first difference, as the rest of a sentence that starts with the file's name. Text is compared word by word,
/// whatever its spacing.
std::optional<std::string> differenceBetween(const std::string& expected, const std::string& written,
                                             const Closeness& closeness);

} // namespace warpwise
