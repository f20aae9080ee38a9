// Puts the words of a date into English, so that a few patterns serve every language.
#pragma once

#include <set>
#include <string>

namespace warpwise {

enum class Languages { english, all };

/// "Freitag, 15. Januar 2027 um 17:00" gives "Fri 15 Jan 2027 17 00", with the weekday first. There is one for each
/// meaning that the languages give to its words, and none if no language knows them all.
std::set<std::string> inEnglish(const std::string& date, Languages languages);

} // namespace warpwise
