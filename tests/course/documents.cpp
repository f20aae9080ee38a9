#include "course/documents.h"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "support/workbench.h"

namespace warpwise::testing {
namespace {

template <typename Iterator>
std::vector<fs::path> filesFrom(const fs::path& folder, const std::string& extension) {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const fs::directory_entry& entry : Iterator(folder, absent)) {
        if (entry.path().extension() == extension) files.push_back(entry.path().lexically_normal());
    }
    std::ranges::sort(files);
    return files;
}

void checkLink(const fs::path& page, const Link& link) {
    const std::vector<std::string> parts = split(replaceAll(link.target, "%20", " "), '#');
    fs::path target = parts[0].empty() ? page : (page.parent_path() / parts[0]).lexically_normal();
    // A course in another folder may link to this checkout's pages, which lie beside it in a bundle.
    if (!fs::exists(target)) target = installation().root / target.lexically_relative(installation().course());
    INFO(installation().shown(page) << ":" << link.line << " links to " << link.target
                                    << ", which is not there. A link is relative to its page.");
    CHECK(fs::exists(target));
    if (parts.size() > 1 && target.extension() == ".md" && fs::exists(target)) {
        const bool hasThatHeading = std::ranges::count(Page(readFile(target)).anchors, parts[1]) > 0;
        CHECK(hasThatHeading);
    }
}

} // namespace

std::vector<fs::path> filesIn(const fs::path& folder, const std::string& extension) {
    return filesFrom<fs::directory_iterator>(folder, extension);
}

std::vector<fs::path> pagesUnder(const fs::path& folder) {
    return filesFrom<fs::recursive_directory_iterator>(folder, ".md");
}

void checkQuotation(const fs::path& page, const Quotation& quotation, const std::optional<std::string>& misquoted,
                    const std::string& original) {
    INFO(installation().shown(page) << ":" << quotation.line << " has drifted from " << original
                                    << "\nThis line is not there, or not at this place:\n"
                                    << misquoted.value_or("")
                                    << "\nCopy the lines again, and write ... where you leave some out.");
    CHECK_FALSE(misquoted.has_value());
}

void checkPage(const fs::path& file) {
    const Page page(readFile(file));
    for (const Link& link : page.links) checkLink(file, link);
    for (const Quotation& quotation : page.quotations) {
        INFO(installation().shown(file)
             << ":" << quotation.line
             << ": a marker stands above a code block or a table, and names a file relative to its page.");
        REQUIRE_FALSE(quotation.lines.empty());
        if (quotation.marker != "quote") continue;

        fs::path source = (file.parent_path() / quotation.subject).lexically_normal();
        // A student may have solved the exercise that a page quotes.
        const fs::path skeleton = source.parent_path() / ".skeleton" / source.filename();
        if (fs::exists(skeleton)) source = skeleton;
        REQUIRE(fs::is_regular_file(source));
        checkQuotation(file, quotation, misquotedLine(quotation.lines, readFile(source)), installation().shown(source));
    }
}

} // namespace warpwise::testing
