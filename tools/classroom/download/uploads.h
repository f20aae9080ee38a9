// Tells from the names at the top of a download which platform made it, and whose each file is.
#pragma once

#include "classroom/download/entry.h"
#include "classroom/download/intake.h"

namespace warpwise {

/// A file or folder that one student sent.
struct Upload {
    Entry entry;
    std::string name;          ///< As the student had it. Empty for the folder that holds their files.
    std::uint64_t attempt = 0; ///< Greater for later ones.
    std::optional<Moment> submitted;
    bool isMarkedLate = false;
    bool isTyped = false; ///< Text or a link, entered on the platform's page.
};

struct Sender {
    Identity student;
    std::vector<Upload> uploads;
    std::vector<std::string> remarks; ///< For notices.
};

struct SortedUploads {
    Platform platform = Platform::folders;
    std::map<std::string, Sender> senders; ///< By label.
    std::vector<std::string> strays;       ///< The paths of what is nobody's.
};

SortedUploads sortUploads(const std::vector<Entry>& entries);

} // namespace warpwise
