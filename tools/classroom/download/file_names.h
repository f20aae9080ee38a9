// What a file's name says, after students, browsers and platforms have had their way with it.
#pragma once

#include <string>
#include <vector>

namespace warpwise {

/// From the last dot on, in lower case.
std::string extensionOf(const std::string& name);

/// What systems, editors and set-up leave behind, such as .DS_Store.
bool isJunk(const std::string& name);

bool isArchiveName(const std::string& name);
bool isCompressedName(const std::string& name); ///< Perhaps an archive, and perhaps one file: a.tar.gz or a.cu.gz.

/// Without the "-2" that Canvas adds to a name that it has seen before, or the "-UUID" that it adds after the seventh.
std::string withoutCanvasSuffix(const std::string& name);

/// The name in lower case, and then with each ".txt", "-1", " (1)", " copy" or "-UUID" taken off that a program may
/// have added.
std::vector<std::string> spellingsOf(const std::string& name);

/// Whether some words in a row spell `phrase`, whatever the case and punctuation: "jdoe_ScaleAdd2.cu" has "scale_add".
bool hasWords(const std::string& name, const std::string& phrase);

} // namespace warpwise
