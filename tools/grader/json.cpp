#include "grader/json.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace warpwise {
namespace {

using Json = nlohmann::ordered_json;

constexpr int reportSchema = 1;
constexpr int traceFormat = 1;

Json toJson(const Location& location) {
    return {{"file", location.file}, {"line", location.line}};
}

Json toJson(const Step& step) {
    return {{"passed", step.passed}, {"text", step.text}, {"stage", nameOf(step.stage)}};
}

Json toJson(const LineCost& line) {
    return {{"file", line.location.file}, {"line", line.location.line}, {"cost", line.cost}};
}

Json toJson(const Finding& finding);
Json toJson(const Launch& launch);
Json toJson(const TracedRun& run);

template <typename T>
Json toJson(const std::vector<T>& values) {
    Json list = Json::array();
    for (const T& value : values) list.push_back(toJson(value));
    return list;
}

Json toJson(const Finding& finding) {
    Json object = {
        {"kind", nameOf(finding.kind)}, {"severity", finding.severity == Severity::error ? "error" : "warning"},
        {"title", finding.title},       {"message", finding.message},
        {"advice", finding.advice},     {"locations", toJson(finding.locations)},
        {"excerpt", finding.excerpt},
    };
    if (!finding.trial.empty()) object["trial"] = finding.trial;
    return object;
}

Json toJson(const Launch& launch) {
    Json object = {{"kernel", launch.kernel}, {"grid", launch.grid}, {"block", launch.block}};
    if (!launch.cost.empty()) {
        object["cost"] = launch.cost;
        object["lines"] = toJson(launch.lines);
    }
    return object;
}

Json toJson(const TracedRun& run) {
    constexpr std::size_t outputShown = 20'000;
    Json object = Json::parse(run.record);
    object["title"] = run.title;
    object["stdout"] = run.out.substr(0, outputShown);
    object["places"] = Json::array();
    for (const std::optional<Location>& place : run.places) object["places"].push_back(place ? toJson(*place) : Json());
    for (Json& launch : object["launches"]) {
        launch["lineCosts"] = Json::array();
        const auto counted = std::ranges::find(run.costs, launch["id"].get<int>(), &Launch::id);
        if (counted == run.costs.end() || launch["kernel"] != counted->kernel || launch["grid"] != Json(counted->grid))
            continue;
        for (LineCost line : counted->lines) {
            std::erase_if(line.cost, [](const auto& count) { return count.second == 0; });
            launch["lineCosts"].push_back({{"place", toJson(line.location)}, {"cost", line.cost}});
        }
    }
    return object;
}

/// Counts a "<" as the six bytes that it takes in a page.
std::size_t sizeInPage(const std::string& json) {
    return json.size() + 5 * std::ranges::count(json, '<');
}

} // namespace

std::string renderTrace(const Report& report, std::size_t mostBytes) {
    constexpr std::size_t findingsShown = 20;
    Json object = {{"format", traceFormat},
                   {"file", fs::path(report.file).filename().string()},
                   {"lesson", report.lesson},
                   {"sources", report.sources},
                   {"runs", toJson(report.traces)},
                   {"verdict", nameOf(report.verdict())},
                   {"findings", toJson(report.findings)}};
    Json& findings = object["findings"];
    if (findings.size() > findingsShown) findings.erase(findings.begin() + findingsShown, findings.end());
    for (std::size_t longestLine = 1000;;) {
        for (Json& file : object["sources"]) {
            for (Json& line : file) line = line.get<std::string>().substr(0, longestLine);
        }
        std::string text = object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
        if (sizeInPage(text) <= mostBytes) return text;
        if (object["runs"].size() > 1) object["runs"].erase(object["runs"].size() - 1);
        else if (longestLine > 0) longestLine /= 4;
        else throw std::runtime_error("This run is too large to show. Does it work with less data?");
    }
}

void readToolchain(const std::string& text, Installation& installation) {
    const Json toolchain = Json::parse(text);
    toolchain.at("nvcc").get_to(installation.nvcc);
    toolchain.at("nvcc_version").get_to(installation.nvccVersion);
    toolchain.at("cxx").get_to(installation.cxx);
    toolchain.at("trial_cxxflags").get_to(installation.trialCompileFlags);
    toolchain.at("trial_ldflags").get_to(installation.trialLinkFlags);
    installation.cudaLib = toolchain.at("cuda_lib").get<std::string>();
}

std::string renderJson(const Report& report) {
    Json object = {
        {"schema", reportSchema},
        {"verdict", nameOf(report.verdict())},
        {"backend", nameOf(report.backend)},
        {"file", report.file},
        {"exit_code", report.exitCode ? Json(*report.exitCode) : Json()},
        {"stdout", report.out},
        {"stderr", report.err},
        {"findings", toJson(report.findings)},
        {"launches", toJson(report.launches)},
        {"steps", toJson(report.steps)},
        {"notes", report.notes},
        {"confinement", nameOf(report.confinement)},
    };
    if (report.seed) object["seed"] = *report.seed;
    if (!report.gpuName.empty()) object["gpu"] = report.gpuName;
    if (!report.error.empty()) object["error"] = report.error;
    return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace warpwise
