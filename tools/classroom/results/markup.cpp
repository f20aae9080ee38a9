#include "classroom/results/markup.h"

#include <inja/inja.hpp>

#include "grader/terminal.h"

namespace warpwise {
namespace {

std::string printableLines(std::string_view text) {
    std::vector<std::string> lines = split(text, '\n');
    for (std::string& line : lines) line = printable(line);
    return join(lines, "\n");
}

void makePrintable(nlohmann::json& data) {
    if (data.is_string()) data = printableLines(data.get<std::string>());
    if (!data.is_structured()) return;
    for (nlohmann::json& part : data) makePrintable(part);
}

} // namespace

std::string renderMarkup(std::string_view pattern, nlohmann::json data) {
    inja::Environment environment;
    environment.set_html_autoescape(true);
    makePrintable(data);
    return environment.render(pattern, data);
}

std::size_t sizeInMarkup(std::string_view text) {
    return inja::htmlescape(printableLines(text)).size();
}

} // namespace warpwise
