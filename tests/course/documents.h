// Assertions about the Markdown files of this checkout.
#pragma once

#include "base/text.h"
#include "course/page.h"

namespace warpwise::testing {

/// Sorted. A folder that does not exist has none.
std::vector<fs::path> filesIn(const fs::path& folder, const std::string& extension);
std::vector<fs::path> pagesUnder(const fs::path& folder);

/// Its relative links resolve, and its quotations of files are faithful.
void checkPage(const fs::path& file);

/// Fails the test, saying how to mend the page, if a line was misquoted.
void checkQuotation(const fs::path& page, const Quotation& quotation, const std::optional<std::string>& misquoted,
                    const std::string& original);

} // namespace warpwise::testing
