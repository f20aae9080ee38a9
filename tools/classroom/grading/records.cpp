#include "classroom/grading/records.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include <span>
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

void annotate(Record& record, const std::vector<Finding>& findings, bool areHidden) {
    constexpr std::size_t most = 12;
    for (const Finding& finding : std::span(findings).first(std::min(findings.size(), most))) {
        Annotation& annotation = record.annotations.emplace_back(Annotation{
            {brief(finding.title), brief(finding.message), brief(finding.advice)}, brief(finding.trial), areHidden});
        for (const Location& place : finding.locations) annotation.lines.emplace_back(place.file, place.line);
    }
}

Json jsonOfMistake(const Mistake& mistake) {
    return {{"title", mistake.title}, {"message", mistake.message}, {"advice", mistake.advice}};
}

Mistake mistakeInJson(const Json& json) {
    return {json.at("title"), json.at("message"), json.at("advice")};
}

Tally tallyInJson(const Json& json) {
    return {json.at(0), json.at(1)};
}

} // namespace

std::string rivalName(const Unit& unit) {
    return fs::exists(unit.root / "made-from") ? unit.root.filename() : "public";
}

Record recordOf(const Graded& graded) {
    const Report& report = graded.report;
    Record record{report.confinement, brief(errorIn(report)), graded.earned, mistakeIn(report),
                  renderCheck(report, Style())};
    if (!report.isUntouched) annotate(record, report.findings, false);
    annotate(record, graded.hiddenFindings, true);
    if (record.mistake.title.empty() && graded.earned.hidden.passed < graded.earned.hidden.total)
        record.mistake = {"fails a hidden trial"};
    if (graded.solvedRival) record.solvedRival = rivalName(*graded.solvedRival);
    return record;
}

void writeRecord(const fs::path& file, const Record& record) {
    Json earned = Json::array();
    for (const Criterion criterion : record.earned.criteria) earned.push_back(nameOf(criterion));
    Json reasons = Json::object();
    for (const auto& [criterion, reason] : record.earned.reasons) reasons[nameOf(criterion)] = reason;
    Json annotations = Json::array();
    for (const auto& [mistake, trial, isHidden, lines] : record.annotations) {
        annotations.push_back(jsonOfMistake(mistake));
        annotations.back().update({{"trial", trial}, {"hidden", isHidden}, {"lines", Json::array()}});
        for (const auto& [name, line] : lines) annotations.back()["lines"].push_back(Json::array({name, line}));
    }
    Json json = {
        {"format", format},
        {"confinement", nameOf(record.confinement)},
        {"error", record.error},
        {"earned", earned},
        {"reasons", reasons},
        {"mistake", jsonOfMistake(record.mistake)},
        {"findings", record.findings},
        {"annotations", annotations},
        {"solved_rival", record.solvedRival},
        {"hidden", {record.earned.hidden.passed, record.earned.hidden.total}},
    };
    if (const auto& cases = record.earned.cases) json["cases"] = {cases->passed, cases->total};
    if (record.earned.costOverPar) json["cost_over_par"] = *record.earned.costOverPar;
    replaceFile(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<Record> readRecord(const fs::path& file) {
    if (!fs::is_regular_file(file)) return std::nullopt;
    try {
        const Json json = Json::parse(readFile(file));
        const std::optional<Level> level = levelNamed(json.at("confinement"));
        if (json.at("format") != format || !level) return std::nullopt;
        Record record{*level, json.at("error"), {}, mistakeInJson(json.at("mistake")), json.at("findings")};
        for (const Json& one : json.value("annotations", Json::array()))
            record.annotations.push_back({mistakeInJson(one), one.at("trial"), one.at("hidden"), one.at("lines")});
        record.solvedRival = json.value("solved_rival", "");
        if (json.contains("hidden")) record.earned.hidden = tallyInJson(json.at("hidden"));
        if (json.contains("cases")) record.earned.cases = tallyInJson(json.at("cases"));
        if (json.contains("cost_over_par")) record.earned.costOverPar = json.at("cost_over_par").get<double>();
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
