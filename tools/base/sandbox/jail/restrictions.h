// What the jail does to itself before it becomes the program. None of it can be undone. All throw std::system_error.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "base/sandbox/jail/protocol.h"

namespace warpwise::jail {

inline void insist(bool succeeded, const std::string& what) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

void restrictFiles(const std::vector<std::string>& readable, const std::vector<std::string>& writable);
void restrictSystemCalls(Role confined);

} // namespace warpwise::jail
