#include "classroom/grading/records.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/safe_files.h"
#include "classroom/grading/marking.h"
#include "grader/terminal.h"

namespace warpwise {
namespace {

using Json = nlohmann::json;

constexpr int format = 2;

/// A record is read for every student, and a compiler can quote a whole minified file.
std::string brief(const std::string& text) {
    constexpr std::size_t limit = 400;
    return text.size() <= limit ? text : text.substr(0, limit) + "...";
}

std::string errorIn(const Report& report) {
    if (!report.error.empty()) return report.error;
    const auto unsupported = std::ranges::find(report.findings, FindingKind::unsupported, &Finding::kind);
    return unsupported == report.findings.end() ? "" : unsupported->title + ": " + unsupported->message;
}

Mistake mistakeIn(const Report& report) {
    if (report.verdict() != Verdict::fail) return {};
    if (report.isUntouched) return {"not started", "The file is the skeleton as it was handed out."};
    if (!report.hasErrors()) return {"a step failed"};
    const Finding& first = report.findings.front();
    return {brief(first.title), brief(first.message), brief(first.advice)};
}

} // namespace

Record recordOf(const Graded& graded) {
    const Report& report = graded.report;
    return {report.confinement, brief(errorIn(report)), graded.earned, mistakeIn(report), renderCheck(report, Style())};
}

void writeRecord(const fs::path& file, const Record& record) {
    Json earned = Json::array();
    for (const Criterion criterion : record.earned.criteria) earned.push_back(nameOf(criterion));
    Json reasons = Json::object();
    for (const auto& [criterion, reason] : record.earned.reasons) reasons[nameOf(criterion)] = reason;
    const Mistake& mistake = record.mistake;
    const Json json = {
        {"format", format},
        {"confinement", nameOf(record.confinement)},
        {"error", record.error},
        {"earned", earned},
        {"reasons", reasons},
        {"mistake", {{"title", mistake.title}, {"message", mistake.message}, {"advice", mistake.advice}}},
        {"findings", record.findings},
    };
    replaceFile(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<Record> readRecord(const fs::path& file) {
    if (!fs::is_regular_file(file)) return std::nullopt;
    try {
        const Json json = Json::parse(readFile(file));
        const std::optional<Level> level = levelNamed(json.at("confinement"));
        if (json.at("format") != format || !level) return std::nullopt;
        const Json& mistake = json.at("mistake");
        Record record{*level,
                      json.at("error"),
                      {},
                      {mistake.at("title"), mistake.at("message"), mistake.at("advice")},
                      json.at("findings")};
        const auto earned = json.at("earned").get<std::set<std::string>>();
        for (const Criterion criterion : Earned::everything().criteria) {
            const std::string name = nameOf(criterion);
            if (earned.contains(name)) record.earned.criteria.insert(criterion);
            if (json.at("reasons").contains(name)) record.earned.reasons[criterion] = json.at("reasons").at(name);
        }
        return record;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

} // namespace warpwise
